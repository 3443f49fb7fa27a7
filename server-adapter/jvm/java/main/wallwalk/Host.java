package wallwalk;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The server's end of replication, over the game's own transport: bytes in, a tick, bytes out. It trusts
 * nothing that a client sends.
 *
 * <p>It lasts until its zone is closed. Its calls take turns with the zone's, so network threads may make them.
 */
public final class Host {
    private final Zone zone;

    Host(Zone zone) {
        this.zone = zone;
    }

    /**
     * Notes a new connection, which has 10 s to say hello.
     *
     * @return an id that is never handed out again
     */
    public long connect() {
        return zone.handle.use(Native::connect);
    }

    /**
     * Takes a client's message. Its requests wait for the tick. Garbage closes that connection, and no other.
     *
     * @param client from {@link #connect}
     * @param message one whole message
     */
    public void receive(long client, byte[] message) {
        zone.handle.use(pointer -> Native.receive(pointer, client, message));
    }

    /**
     * Forgets a connection that the transport has lost, and takes its player out of the zone.
     *
     * @param client from {@link #connect}
     */
    public void disconnect(long client) {
        zone.handle.use(pointer -> Native.disconnect(pointer, client));
    }

    /**
     * Sends a client away.
     *
     * @param client from {@link #connect}
     * @param reason for the player to read
     */
    public void kick(long client, String reason) {
        zone.handle.use(pointer -> Native.kick(pointer, client, Native.utf8(reason)));
    }

    /**
     * Keeps a player out from now on, or lets them in again.
     *
     * @param player the player's id
     * @param banned whether to keep them out
     */
    public void ban(long player, boolean banned) {
        zone.handle.use(pointer -> Native.ban(pointer, player, banned));
    }

    /**
     * Sends a message of the game's own. It arrives once, in order, and after every change before it.
     *
     * @param player a player that has joined
     * @param message up to 64 KB
     */
    public void say(long player, byte[] message) {
        zone.handle.use(pointer -> Native.say(pointer, player, message));
    }

    /**
     * Answers the requests that have come, ticks the zone, starts a save and writes each client's news.
     *
     * @return what it did
     */
    public HostTick tick() {
        Answer answer = zone.read(zone.handle.use(Native::hostTick));
        return new HostTick(
                answer.get("tick").orNull(Tick::read), answer.get("events").list(Kinds::event),
                answer.get("fault").orNull(Answer::text));
    }

    /**
     * {@return the messages that are ready} Call it after each tick; with a database, calling it more often
     * confirms sooner.
     */
    public List<Outgoing> takeOutgoing() {
        return unpack(zone.handle.use(Native::takeOutgoing));
    }

    /** {@return the clients that have joined, each with its player} */
    public Map<Long, Long> players() {
        List<Answer> pairs = zone.read(zone.handle.use(Native::players)).list(pair -> pair);
        return pairs.stream()
                .collect(Collectors.toUnmodifiableMap(pair -> pair.get(0).id(), pair -> pair.get(1).id()));
    }

    /** Starts to save what the game has changed since the last tick. Closing the zone waits for it. */
    public void save() {
        zone.handle.use(Native::startSave);
    }

    /** {@return whether a save is under way, so that some messages are held back} */
    public boolean isSaving() {
        return zone.handle.use(Native::isSaving);
    }

    /**
     * Tells every client that the server is stopping. First {@link #save}, and wait while {@link #isSaving}.
     *
     * @return the last messages
     */
    public List<Outgoing> stop() {
        return unpack(zone.handle.use(Native::stop));
    }

    private static List<Outgoing> unpack(byte[] packed) {
        List<Outgoing> messages = new ArrayList<>();
        for (ByteBuffer rest = ByteBuffer.wrap(packed); rest.hasRemaining(); ) {
            long client = rest.getLong();
            boolean isLast = rest.get() != 0;
            byte[] bytes = new byte[rest.getInt()];
            rest.get(bytes);
            messages.add(new Outgoing(client, bytes, isLast));
        }
        return Collections.unmodifiableList(messages);
    }
}
