package io.mintmark.server.net;

import io.mintmark.pem.Pem;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The box's certificate and key, and the authorities that it trusts for callers, as their files were when read. */
public final class ServerTls {
    // Most callers resume with a ticket, which the box need not keep.
    private static final int MAX_CACHED_SESSIONS = 256;

    private final X509Certificate certificate;
    private final SslContext context;

    /** Throws {@link IllegalArgumentException} if the files cannot be used. */
    public ServerTls(Path cert, Path key, @Nullable Path clientCa) {
        SslContextBuilder builder = SslContextBuilder.forServer(Pem.identity(cert, key))
                .sslProvider(SslProvider.JDK)
                .sessionCacheSize(MAX_CACHED_SESSIONS);
        if (clientCa != null) {
            builder.trustManager(Pem.trust(clientCa)).clientAuth(ClientAuth.REQUIRE);
        }
        certificate = Pem.certificates(cert).get(0);
        if (hasExpired()) {
            throw new IllegalArgumentException("--tls-cert " + cert + " expired at " + end() + "; renew it");
        }
        try {
            context = builder.build();
        } catch (SSLException e) {
            throw new IllegalArgumentException("cannot serve TLS with " + cert + ": " + e.getMessage(), e);
        }
    }

    public Instant end() {
        return certificate.getNotAfter().toInstant();
    }

    public boolean hasExpired() {
        try {
            certificate.checkValidity();
            return false;
        } catch (CertificateExpiredException | CertificateNotYetValidException e) {
            return e instanceof CertificateExpiredException; // A new one may come from a clock that is ahead.
        }
    }

    /** A probe has no certificate, so HTTP takes a connection without one, and the routes ask for it. */
    public SSLEngine newHttpEngine() {
        SSLEngine engine = newEngine();
        engine.setWantClientAuth(engine.getNeedClientAuth());
        return engine;
    }

    public SSLEngine newGrpcEngine() {
        SSLEngine engine = newEngine();
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setApplicationProtocols(new String[] {"h2"});
        engine.setSSLParameters(parameters);
        return engine;
    }

    public SSLEngine newEngine() {
        return context.newEngine(ByteBufAllocator.DEFAULT);
    }
}
