#include "executor/channel.h"

#include <errno.h>
#include <sys/socket.h>

static bool hung_up(GbChannel *channel, GbError *error)
{
    channel->broken = true;
    return error_set(error, GB_ERROR_CANCELED, "the backend hung up");
}

static bool receive_exactly(GbChannel *channel, char *into, size_t size, GbError *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(channel->socket, into + done, size - done, MSG_WAITALL);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return hung_up(channel, error);
    }
    return true;
}

bool channel_receive(GbChannel *channel, GbArena *arena, GbMessageKind kind, GbBytes *body,
                     GbError *error)
{
    char header[GB_MESSAGE_HEADER_SIZE];
    if (!receive_exactly(channel, header, sizeof(header), error))
        return false;

    GbMessageKind actual = kind;
    size_t size = 0;
    channel->broken = true;
    if (!message_read_header((GbBytes){header, sizeof(header)}, &actual, &size, error))
        return false;
    if (actual != kind)
        return error_set(error, GB_ERROR_INVALID, "a message came out of turn");
    channel->broken = false;

    char *bytes = arena_alloc(arena, size, 1);
    *body = (GbBytes){bytes, size};
    return receive_exactly(channel, bytes, size, error);
}

bool channel_send(GbChannel *channel, GbBytes messages, GbError *error)
{
    for (size_t done = 0; done < messages.length;) {
        ssize_t count =
            send(channel->socket, messages.data + done, messages.length - done, MSG_NOSIGNAL);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return hung_up(channel, error);
    }
    return true;
}
