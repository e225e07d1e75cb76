package io.mintmark.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.mintmark.Refusal;
import io.mintmark.server.net.Conversation;
import io.mintmark.server.service.Access;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections.Cause;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.redis.ArrayHeaderRedisMessage;
import io.netty.handler.codec.redis.BulkStringHeaderRedisMessage;
import io.netty.handler.codec.redis.BulkStringRedisContent;
import io.netty.handler.codec.redis.FullBulkStringRedisMessage;
import io.netty.handler.codec.redis.InlineCommandRedisMessage;
import io.netty.handler.codec.redis.LastBulkStringRedisContent;
import io.netty.handler.codec.redis.RedisDecoder;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;

/**
 * One connection in the Redis protocol: gathers each command from the decoder's pieces. Netty's own aggregators are no
 * use here, since they set memory aside for whatever size a caller announces.
 */
public final class RespConversation extends Conversation {
    private final Commands commands;
    private final StringBuilder argument = new StringBuilder();
    private List<String> arguments = new ArrayList<>();
    private long missing;

    public RespConversation(IdService service, Access access) {
        commands = new Commands(service, access);
    }

    @Override
    protected void addCodec(ChannelPipeline pipeline) {
        pipeline.addLast(new RedisDecoder(true), new ReplyJoiner());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object piece) {
        try {
            if (missing == 0) {
                begin(piece);
            } else if (piece instanceof BulkStringHeaderRedisMessage header) {
                requireAtMost(header.bulkStringLength(), Limits.ARGUMENT_BYTES, "bytes in an argument");
            } else if (piece instanceof BulkStringRedisContent content
                    && !(piece instanceof FullBulkStringRedisMessage full && full.isNull())) {
                receive(content);
            } else {
                rejectMalformed();
            }
        } finally {
            ReferenceCountUtil.release(piece);
        }
    }

    @Override
    protected Object farewell(Cause cause, String detail) {
        return cause == Cause.TOO_MANY_CONNECTIONS
                ? Replies.refusal(new Refusal(Refusal.Reason.OVERLOADED, detail))
                : Replies.error("ERR Protocol error: " + detail);
    }

    private void begin(Object piece) {
        if (piece instanceof ArrayHeaderRedisMessage array && array.length() > 0) {
            missing = array.length();
            arguments = new ArrayList<>();
            requireAtMost(missing, Limits.ARGUMENTS, "arguments");
        } else if (piece instanceof InlineCommandRedisMessage line
                && line.content().isBlank()) {
            enqueue(() -> completedFuture(""));
        } else if (piece instanceof InlineCommandRedisMessage line) {
            requireAtMost(line.content().length(), Limits.LINE_BYTES, "bytes in a line");
            submit(List.of(line.content().strip().split("\\s+", Limits.ARGUMENTS)));
        } else {
            rejectMalformed();
        }
    }

    private void receive(BulkStringRedisContent content) {
        if (argument.length() <= Limits.ARGUMENT_BYTES) {
            argument.append(content.content().toString(ISO_8859_1));
        }
        if (content instanceof LastBulkStringRedisContent) {
            if (arguments.size() < Limits.ARGUMENTS) {
                arguments.add(argument.toString());
            }
            argument.setLength(0);
            if (--missing == 0) {
                submit(arguments);
            }
        }
    }

    private void submit(List<String> command) {
        Turn turn = () -> commands.run(command, loop());
        if (command.get(0).equalsIgnoreCase("QUIT")) {
            enqueueLast(turn);
        } else {
            enqueue(turn);
        }
    }

    private void requireAtMost(long size, int limit, String what) {
        if (size > limit) {
            reject(Cause.TOO_LARGE, "more than " + limit + " " + what);
        }
    }

    private void rejectMalformed() {
        reject(Cause.MALFORMED, "a command is an array of bulk strings, or one line");
    }
}
