package wallwalk;

/**
 * A message for the transport to send.
 *
 * @param client to whom
 * @param bytes the message
 * @param isLast whether the host has forgotten the client, so that the connection should be closed after it
 */
public record Outgoing(long client, byte[] bytes, boolean isLast) {}
