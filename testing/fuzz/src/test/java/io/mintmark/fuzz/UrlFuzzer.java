package io.mintmark.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.store.ClusterUrl;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.StoreException;
import java.net.URLEncoder;
import java.util.List;

/** A registry's URL is read or refused, and nothing that is printed of it shows its password. No store is opened. */
public final class UrlFuzzer {
    static final List<String> EXAMPLES =
            List.of("me|se@c/r?et|a:2379,b/ids?ca=x", "m%40e|%zz|[::1]:1//a/b/", "me|p:&=|my_etcd", "||a,b:70000?ca");

    private static final String SECRET = "zq7secret";

    private UrlFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws StoreException {
        String text = new String(input, UTF_8);
        // The first two would have the parser read the machine's own files and environment.
        if (text.contains("password-file") || text.contains("password-env") || text.contains("zq7")) {
            return;
        }
        String[] parts = Inputs.parts(input, 3);
        String password = SECRET + parts[1] + SECRET;
        for (String url : List.of(
                text,
                "etcd://" + parts[2],
                "etcd://" + parts[0] + ":" + password + "@" + parts[2],
                "etcd://" + parts[0] + "@" + parts[2] + "?password=" + password,
                "jdbc:mysql://" + parts[0] + ":" + password + "@" + parts[2],
                "jdbc:postgresql://" + parts[2] + "?user=" + parts[0] + "&password=" + password)) {
            assertThat(shown(new RegistryUrl(url))).as(url).doesNotContain(SECRET);
        }
        String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");
        assertThat(parse(new RegistryUrl("etcd://me:" + encoded + "@a")).login().password())
                .isEqualTo(password);
    }

    private static String shown(RegistryUrl url) {
        ClusterUrl cluster;
        try {
            cluster = parse(url);
        } catch (IllegalArgumentException e) {
            return url + " " + e + " " + e.getCause();
        }
        ClusterUrl again = parse(new RegistryUrl("etcd://" + String.join(",", cluster.members()) + cluster.prefix()));
        assertThat(again.members()).isEqualTo(cluster.members());
        assertThat(again.prefix()).isEqualTo(cluster.prefix());
        return url + " " + cluster;
    }

    private static ClusterUrl parse(RegistryUrl url) {
        return ClusterUrl.parse(url, 2379, "ca");
    }
}
