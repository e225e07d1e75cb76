package io.mintmark.testkit;

import java.nio.file.Path;

/** A self-signed certificate for 127.0.0.1 with its key, as PEM files. */
public record SelfSigned(Path cert, Path key) {
    public static SelfSigned make(Path folder, String name) {
        SelfSigned made = new SelfSigned(folder.resolve(name + ".crt"), folder.resolve(name + ".key"));
        Child.run(
                folder,
                Programs.find("openssl", "apt-get install openssl"),
                "req",
                "-x509",
                "-nodes",
                "-days",
                "2",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:P-256",
                "-subj",
                "/O=" + name,
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-out",
                made.cert.toString(),
                "-keyout",
                made.key.toString());
        return made;
    }
}
