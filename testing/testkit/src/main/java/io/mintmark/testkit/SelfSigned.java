package io.mintmark.testkit;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A self-signed certificate for 127.0.0.1 and {@link #HOST} with its key, as PEM files. */
public record SelfSigned(Path cert, Path key) {
    public static final String HOST = "store.test";

    /** Takes further options of {@code openssl req}, such as another {@code -subj}. */
    public static SelfSigned make(Path folder, String name, String... options) {
        SelfSigned made = new SelfSigned(folder.resolve(name + ".crt"), folder.resolve(name + ".key"));
        List<String> command = new ArrayList<>(List.of(Programs.find("openssl", "apt-get install openssl")));
        command.addAll(List.of("req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ")));
        command.addAll(List.of("-subj", "/O=" + name, "-addext", "subjectAltName=IP:127.0.0.1,DNS:" + HOST));
        command.addAll(List.of("-out", made.cert.toString(), "-keyout", made.key.toString()));
        command.addAll(List.of(options));
        Child.run(folder, command.toArray(String[]::new));
        return made;
    }

    /** Rewrites the key as SEC1, the form that k3s and cert-manager write. */
    public SelfSigned asSec1() {
        String file = key.toString();
        Child.run(requireNonNull(key.getParent()), "openssl", "ec", "-in", file, "-out", file);
        return this;
    }
}
