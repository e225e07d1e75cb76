package io.mintmark.pem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.testkit.Child;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.SelfSigned;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PemIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(textBlock = """
            genpkey -algorithm RSA,                                   PRIVATE KEY
            genrsa -traditional,                                      RSA PRIVATE KEY
            genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384,   PRIVATE KEY
            ecparam -genkey -name prime256v1 -noout,                  EC PRIVATE KEY
            ecparam -genkey -name prime256v1,                         EC PARAMETERS
            genpkey -algorithm ED25519,                               PRIVATE KEY
            """)
    void eachKindOfKeyServesTls(String command, String firstBlock) throws Exception {
        Path key = folder.resolve("key");
        Path cert = folder.resolve("cert");
        openssl(command + " -out key");
        openssl("req -x509 -key key -subj /O=test -out cert");
        assertThat(key).content().startsWith("-----BEGIN " + firstBlock);
        assertThat(exchange(cert, key, cert)).isEqualTo(7);

        String chain = Files.readString(cert)
                + Files.readString(SelfSigned.make(folder, "other").cert());
        Path both = Files.writeString(
                folder.resolve("both"), ("\uFEFF" + Files.readString(key) + "\uFEFF" + chain).replace("\n", "\r\n"));
        assertThat(Pem.certificates(both))
                .map(each -> each.getSubjectX500Principal().getName())
                .containsExactly("O=test", "O=other");
    }

    @Test
    void aChainAndItsKeyMayShareAFileFromWindows() throws Exception {
        SelfSigned ca = SelfSigned.make(folder, "ca");
        openssl("ecparam -genkey -name prime256v1 -out key");
        openssl("req -x509 -key key -subj /O=leaf -CA ca.crt -CAkey ca.key -out cert");
        String text = "\uFEFF" + Files.readString(folder.resolve("cert")) + Files.readString(ca.cert())
                + Files.readString(folder.resolve("key"));
        Path both = Files.writeString(folder.resolve("both"), text.replace("\n", "\r\n"));
        assertThat(exchange(both, both, ca.cert())).isEqualTo(7);
        assertThatThrownBy(() ->
                        exchange(both, both, SelfSigned.make(folder, "other").cert()))
                .isInstanceOf(SSLHandshakeException.class);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            pkcs8 -topk8 -in a.key -passout pass:secret,             an encrypted key
            ec -in a.key -aes128 -passout pass:secret,               an encrypted key
            pkey -in a.key -pubout,                                  no PEM private key
            pkey -in a.key -outform DER,                             no PEM private key
            ecparam -genkey -name prime256v1,                        the key of another certificate
            ecparam -genkey -name secp384r1,                         the key of another certificate
            genpkey -algorithm ED25519,                              the key of another certificate
            """)
    void aKeyThatWillNotDoIsRefusedWithTheCause(String command, String cause) {
        Path cert = SelfSigned.make(folder, "a").cert();
        Path key = folder.resolve("key");
        openssl(command + " -out key");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pem.identity(cert, key))
                .withMessageContaining(key + " holds " + cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?s).{40}$", "(?<=-\n).{9}", "-----\n"})
    void aDamagedKeyIsRefusedAndNotQuoted(String lost) throws IOException {
        SelfSigned made = SelfSigned.make(folder, "a");
        String text = Files.readString(made.key());
        Files.writeString(made.key(), text.replaceFirst(lost, ""));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pem.identity(made.cert(), made.key()))
                .withMessageStartingWith(made.key().toString())
                .withMessageNotContaining(text.substring(50, 60))
                .withNoCause();
    }

    @Test
    void aFileWithoutCertificatesIsRefusedWithTheCause() throws IOException {
        Path file = folder.resolve("ca");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pem.trust(file))
                .withMessage("cannot read " + file + " (NoSuchFileException)");
        Files.writeString(file, "");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pem.trust(file))
                .withMessage(file + " holds no PEM certificate");
        Files.write(file, new byte[5 << 20]);
        assertThatIllegalArgumentException().isThrownBy(() -> Pem.trust(file)).withMessageContaining("over 4 MB");
    }

    /** Reads one byte from a TLS server. */
    private static int exchange(Path cert, Path key, Path ca) throws Exception {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(Pem.identity(cert, key).getKeyManagers(), Pem.trust(ca).getTrustManagers(), null);
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = tls.getServerSocketFactory().createServerSocket(0, 1, loopback);
                Socket client = tls.getSocketFactory().createSocket(loopback, server.getLocalPort())) {
            new Thread(new FutureTask<>(() -> {
                        try (Socket accepted = server.accept()) {
                            accepted.getOutputStream().write(7);
                            return accepted.getInputStream().read();
                        }
                    }))
                    .start();
            return client.getInputStream().read();
        }
    }

    private void openssl(String arguments) {
        Child.run(
                folder,
                Stream.concat(
                                Stream.of(Programs.find("openssl", "apt-get install openssl")),
                                Stream.of(arguments.split(" ")))
                        .toArray(String[]::new));
    }
}
