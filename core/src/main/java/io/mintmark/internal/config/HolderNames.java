package io.mintmark.internal.config;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Names boxes for people. Nothing relies on a name being unique. */
final class HolderNames {
    private static final int MAX_HOST_NAME_LENGTH = 253;
    private static final String PROCESS =
            hostName() + "/" + ProcessHandle.current().pid();

    private HolderNames() {}

    /** The random end tells apart containers that share a host name and a process id. */
    static String newName() {
        return PROCESS + "/" + HexFormat.of().toHexDigits((short) new SecureRandom().nextInt());
    }

    private static String hostName() {
        try {
            String name = InetAddress.getLocalHost().getHostName().replaceAll("[^\\w.-]", "_");
            return name.substring(0, Math.min(name.length(), MAX_HOST_NAME_LENGTH));
        } catch (UnknownHostException e) {
            return "unknown-host";
        }
    }
}
