package io.mintmark.cli;

import io.mintmark.Layout;
import picocli.CommandLine.Option;

/** The layout of a command that reads IDs and needs no registry. */
class LayoutOption {
    @Option(
            names = "--layout",
            paramLabel = "LAYOUT",
            description =
                    "mintmark (default), js-safe, twitter, discord, sonyflake, instagram, mastodon, tsid, or fields.")
    Layout layout = Layout.DEFAULT;
}
