package io.mintmark.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.RegistryException;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseRecord;
import java.util.List;
import java.util.Map;

/** What a store holds is read or found corrupt, and what is read can be written and read again. */
public final class RecordFuzzer {
    static final List<String> EXAMPLES = List.of(
            "mintUntil=1798761630000 holder=web-1/4242/9f3a token=0123456789abcdef",
            "mintUntil=253402300799999 holder=reserved:1798761630000 token=0123456789abcdef",
            "mintUntil=253402300799999 holder=moved:reserved:17 token=0123456789abcdef",
            "format=1 notBefore=0 longestLease=30000 datacenters=0,1 layout=time=41,node=10 registry=0123456789abcdef",
            "era=1 cause=new_era from=-1 until=1798761642000 floor=0 created=1798000000000"
                    + " move=none:0000000000000000 token=0123456789abcdef",
            "node-17");

    private RecordFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, ISO_8859_1);
        LeaseRecord.Listing listing = LeaseRecord.parseAll(Map.of("node-1", text));
        assertThat(listing.records().size() + listing.corrupt().size()).isOne();
        listing.records().values().forEach(record -> {
            assertThat(record.encode()).as("writes compare the text").isEqualTo(text);
            if (record.isReserved() || record.isMoved()) {
                LeaseRecord arrived = (record.isMoved() ? record : LeaseRecord.moved(record, 0)).arrived(0, 0);
                assertThat(LeaseRecord.parse(1, arrived.encode())).isEqualTo(arrived);
            }
        });
        LeaseRecord.parseAll(Map.of(text, ""))
                .corrupt()
                .forEach(nodeId -> assertThat(LeaseRecord.key(nodeId)).isEqualTo(text));

        Fence fence = Fence.parse(text);
        if (fence != null) {
            assertThat(Fence.parse(fence.encode())).isEqualTo(fence);
        }
        Header header;
        try {
            header = Header.parse(text);
        } catch (RegistryException e) {
            assertThat(e.getMessage()).containsAnyOf("is corrupt", "upgrade Mintmark");
            return;
        }
        assertThat(Header.parse(header.encode())).isEqualTo(header);
    }
}
