package io.mintmark.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;

/** Joins the short replies of a pipeline into one buffer, which costs far less than a buffer each. */
final class ReplyJoiner extends ChannelOutboundHandlerAdapter {
    // What is held here does not count towards holding back a caller, so it has to stay small.
    private static final int MAX_HELD_LENGTH = 512;

    private final StringBuilder held = new StringBuilder();

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof String reply && promise.isVoid() && reply.length() <= MAX_HELD_LENGTH) {
            if (held.append(reply).length() > MAX_HELD_LENGTH) {
                passOn(context);
            }
        } else {
            passOn(context);
            var unused = context.write(message instanceof String reply ? encode(context, reply) : message, promise);
        }
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        passOn(context);
        context.flush();
    }

    private void passOn(ChannelHandlerContext context) {
        if (!held.isEmpty()) {
            ByteBuf replies = encode(context, held.toString());
            held.setLength(0);
            var unused = context.write(replies, context.voidPromise());
        }
    }

    private static ByteBuf encode(ChannelHandlerContext context, String text) {
        return context.alloc().ioBuffer(text.length()).writeBytes(text.getBytes(ISO_8859_1));
    }
}
