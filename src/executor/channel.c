#include "executor/channel.h"

#include <poll.h>

static bool hung_up(GbChannel *channel, GbError *error)
{
    channel->broken = true;
    return error_set(error, GB_ERROR_CANCELED, "the backend hung up");
}

static bool receive_exactly(GbChannel *channel, char *into, size_t size, GbError *error)
{
    GbWireStatus status = GB_WIRE_MOVED;
    pthread_mutex_lock(&channel->lock);
    for (size_t done = 0; done < size && status != GB_WIRE_BROKEN;)
        status = wire_receive(&channel->wire, into + done, size - done, &done);
    pthread_mutex_unlock(&channel->lock);
    return status != GB_WIRE_BROKEN || hung_up(channel, error);
}

bool channel_receive(GbChannel *channel, GbArena *arena, GbMessageKind kind, GbBytes *body,
                     GbError *error)
{
    char header[GB_MESSAGE_HEADER_SIZE];
    if (!receive_exactly(channel, header, sizeof(header), error))
        return false;

    GbMessageKind actual = kind;
    size_t size = 0;
    if (!message_read_header((GbBytes){header, sizeof(header)}, &actual, &size, error) ||
        (actual != kind && !error_set(error, GB_ERROR_INVALID, "a message came out of turn"))) {
        channel->broken = true;
        return false;
    }

    char *bytes = arena_alloc(arena, size, 1);
    *body = (GbBytes){bytes, size};
    return receive_exactly(channel, bytes, size, error);
}

static bool send_locked(GbChannel *channel, GbBytes messages)
{
    for (size_t done = 0; done < messages.length;) {
        GbBytes rest = {messages.data + done, messages.length - done};
        if (wire_send(&channel->wire, rest, &done) == GB_WIRE_BROKEN)
            return false;
    }
    return true;
}

bool channel_send(GbChannel *channel, GbBytes messages, GbError *error)
{
    pthread_mutex_lock(&channel->lock);
    bool sent = send_locked(channel, messages);
    pthread_mutex_unlock(&channel->lock);
    return sent || hung_up(channel, error);
}

void channel_pulse(GbChannel *channel)
{
    static const char pulse[GB_MESSAGE_HEADER_SIZE] = {GB_MESSAGE_PULSE};
    if (pthread_mutex_trylock(&channel->lock) != 0)
        return;

    struct pollfd socket = {.fd = channel->wire.socket, .events = POLLOUT};
    if (poll(&socket, 1, 0) == 1 && socket.revents == POLLOUT)
        send_locked(channel, (GbBytes){pulse, sizeof(pulse)});
    pthread_mutex_unlock(&channel->lock);
}
