package io.mintmark.server.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import javax.net.ssl.SSLException;

/** The box's certificate chain and key, as PEM files. */
public record TlsFiles(Path cert, Path key) {
    private static final int HANDSHAKE_FLIGHTS = 4;

    /** A builder for this identity, for each protocol to finish in its own way. */
    public SslContextBuilder builder() {
        try {
            return SslContextBuilder.forServer(cert.toFile(), key.toFile()).sslProvider(SslProvider.JDK);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    e.getMessage() + "; --tls-cert takes PEM certificates, and --tls-key an unencrypted "
                            + "PKCS #8 key, which 'openssl pkcs8 -topk8 -nocrypt' makes from other kinds");
        }
    }

    /** Shakes hands once in memory, so that a key of another certificate fails the start and not every caller. */
    public SslContext context() throws SSLException {
        SslContext context = builder().build();
        SslContext trusting = SslContextBuilder.forClient()
                .trustManager(InsecureTrustManagerFactory.INSTANCE)
                .build();
        EmbeddedChannel server = new EmbeddedChannel(context.newHandler(ByteBufAllocator.DEFAULT));
        EmbeddedChannel client = new EmbeddedChannel(trusting.newHandler(ByteBufAllocator.DEFAULT));
        try {
            for (int flight = 0; flight < HANDSHAKE_FLIGHTS; flight++) {
                pass(client, server);
                pass(server, client);
            }
        } catch (DecoderException e) {
            throw new IllegalArgumentException(
                    "--tls-key " + key + " is not the key of the first certificate in --tls-cert " + cert);
        }
        client.finishAndReleaseAll();
        server.finishAndReleaseAll();
        return context;
    }

    /** When the first certificate, the box's own, expires. */
    public Instant end() throws IOException {
        try (InputStream in = Files.newInputStream(cert)) {
            return ((X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in))
                    .getNotAfter()
                    .toInstant();
        } catch (CertificateException e) {
            throw new IllegalArgumentException(
                    "--tls-cert " + cert + " does not begin with a certificate: " + e.getMessage());
        }
    }

    private static void pass(EmbeddedChannel from, EmbeddedChannel to) {
        for (Object bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
            to.writeInbound(bytes);
        }
    }
}
