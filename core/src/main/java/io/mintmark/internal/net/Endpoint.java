package io.mintmark.internal.net;

import io.mintmark.store.StoreException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A server's name, with each of its addresses. Left alone, the JDK's HTTP client tries only the first. */
public final class Endpoint {
    private final String host;
    private final String port;
    private final boolean preferName;
    private final AtomicInteger failures = new AtomicInteger();

    /**
     * Takes {@code HOST} or {@code HOST:PORT}.
     *
     * @param preferName whether the name stands for its first address, so that a proxy on the way is told the name
     */
    public Endpoint(String authority, boolean preferName) {
        host = authority.replaceFirst(":\\d+$", "");
        port = authority.substring(host.length());
        this.preferName = preferName && !host.contains("_"); // The client would refuse it.
    }

    /** The name to expect in the server's certificate. */
    public String host() {
        return host.replaceAll("[\\[\\]]", "");
    }

    /** Looks the name up, and returns at least one authority for a URI, in the order in which to try them. */
    public List<String> addresses() throws StoreException {
        List<String> addresses = new ArrayList<>();
        try {
            for (InetAddress address : InetAddress.getAllByName(host)) {
                String text = address.getHostAddress();
                addresses.add((address instanceof Inet6Address ? "[" + text + "]" : text) + port);
            }
        } catch (UnknownHostException e) {
            if (!preferName) {
                throw StoreException.temporary("unknown host " + host, e);
            }
            return List.of(toString()); // A proxy may know it.
        }
        if (preferName) {
            addresses.set(0, toString());
        }
        Collections.rotate(addresses, -Math.floorMod(failures.get(), addresses.size()));
        return addresses;
    }

    /** Notes that an address has failed, so that the next call begins with the one after it. */
    public void skipAddress() {
        failures.incrementAndGet();
    }

    @Override
    public String toString() {
        return host + port;
    }
}
