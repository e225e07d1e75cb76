package io.mintmark.server.resp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.mintmark.Refusal;
import io.mintmark.server.net.ConnectionHandler;
import io.mintmark.server.service.Access;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Rejections.Cause;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One connection in the Redis protocol. */
public final class RespHandler extends ConnectionHandler {
    private final IdService service;
    private final Commands commands;

    public RespHandler(IdService service, Access access) {
        this.service = service;
        commands = new Commands(service, access);
    }

    @Override
    protected void addCodec(ChannelPipeline pipeline) {
        pipeline.addLast(new Decoder(), new ReplyJoiner());
    }

    @Override
    protected Object closingReply(Cause cause, String detail) {
        return cause == Cause.TOO_MUCH_MEMORY
                ? Replies.refusal(new Refusal(Refusal.Reason.OVERLOADED, detail))
                : Replies.error("ERR Protocol error: " + detail);
    }

    @Override
    @SuppressWarnings("unchecked") // The decoder passes on nothing else.
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof CommandReader.InvalidCommandException fault) {
            reject(fault.kind, String.valueOf(fault.getMessage()));
            return;
        }
        List<String> command = (List<String>) message;
        if (command.isEmpty()) {
            enqueue(() -> completedFuture(""));
        } else if (command.get(0).equalsIgnoreCase("QUIT")) {
            enqueueLast(() -> commands.run(command, loop()));
        } else {
            enqueue(() -> commands.run(command, loop()).thenCompose(this::closeIfRefused));
        }
    }

    /** A Redis client logs in again, and may reach another box, only on a new connection. */
    private CompletableFuture<String> closeIfRefused(String reply) {
        boolean refused = Replies.isRefusal(reply) && service.isRefusing();
        return refused || reply.equals(Commands.TOKEN_REMOVED) ? sendAway(reply) : completedFuture(reply);
    }

    private final class Decoder extends ByteToMessageDecoder {
        private final CommandReader reader = new CommandReader();

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
            try {
                int before = in.readableBytes();
                List<String> command = reader.read(in);
                parsed(before - in.readableBytes());
                if (command != null) {
                    out.add(command);
                }
            } catch (CommandReader.InvalidCommandException fault) {
                in.skipBytes(in.readableBytes());
                out.add(fault);
            }
        }
    }
}
