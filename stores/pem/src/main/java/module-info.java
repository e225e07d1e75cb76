/** Reads certificates and keys from PEM files. */
module io.mintmark.pem {
    requires static org.jspecify;
    requires org.bouncycastle.pkix;
    requires org.bouncycastle.provider;

    exports io.mintmark.pem;
}
