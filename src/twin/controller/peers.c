#include "peers.h"

#include <sys/socket.h>
#include <unistd.h>

#include "motherlab/base/socket.h"

enum { MAX_PEERS = 64 };

struct port {
    struct controller *controller;
    enum arm_port number;
    const struct protocol *protocol;
    struct listener *listener;
};

void peer_send_part(struct peer *peer, size_t size)
{
    if (peer->stream && !peer->cut_off)
        stream_write(peer->stream, peer->out->data, size);
    g_byte_array_remove_range(peer->out, 0, (guint)size);
}

void peer_send(struct peer *peer)
{
    peer_send_part(peer, peer->out->len);
}

void peer_close(struct peer *peer)
{
    if (!peer->stream)
        return;
    g_clear_pointer(&peer->stream, stream_free);
    if (peer->protocol->closed)
        peer->protocol->closed(peer);
}

static void peer_free(void *pointer)
{
    struct peer *peer = pointer;
    peer_close(peer);
    if (peer->protocol->freed)
        peer->protocol->freed(peer);
    g_byte_array_unref(peer->out);
    g_free(peer);
}

static size_t received(void *context, const uint8_t *bytes, size_t size)
{
    struct peer *peer = context;
    controller_enter(peer->controller);
    const size_t used =
        peer->stream && !peer->cut_off ? peer->protocol->received(peer, bytes, size) : size;
    controller_leave(peer->controller);
    return used;
}

static void closed(void *context, [[maybe_unused]] int code)
{
    struct peer *peer = context;
    controller_enter(peer->controller);
    peer_close(peer);
    controller_leave(peer->controller);
}

static void open_peer(const struct port *port, int fd)
{
    struct controller *controller = port->controller;
    struct peer *peer = g_new(struct peer, 1);
    *peer = (struct peer){
        .controller = controller,
        .port = port->number,
        .protocol = port->protocol,
        .cut_off = controller_suffers(controller, CONTROLLER_FAULT_BLACK_HOLE),
        .read_only = controller_suffers(controller, CONTROLLER_FAULT_LOCAL_MODE),
        .due_s = INFINITY,
        .out = g_byte_array_new(),
    };
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &controller->switches.send_buffer, sizeof(int));
    peer->stream = stream_new(
        controller->loop, fd,
        (struct stream_handler){.received = received, .closed = closed, .context = peer});
    g_ptr_array_add(controller->peers, peer);
    peer->protocol->opened(peer);
}

static void accepted(void *context, int fd)
{
    const struct port *port = context;
    struct controller *controller = port->controller;
    controller_enter(controller);
    // No peer's callback is under way here, so this is where closed ones can go.
    for (guint i = controller->peers->len; i-- > 0;) {
        const struct peer *peer = controller->peers->pdata[i];
        if (!peer->stream)
            g_ptr_array_remove_index(controller->peers, i);
    }
    if (controller_suffers(controller, CONTROLLER_FAULT_REBOOT) ||
        controller->peers->len == MAX_PEERS)
        close(fd);
    else
        open_peer(port, fd);
    controller_leave(controller);
}

bool peers_listen(struct controller *controller, struct error *error)
{
    const struct port ports[PORT_COUNT] = {
        {controller, ARM_PORT_DASHBOARD, &dashboard_server},
        {controller, ARM_PORT_PRIMARY, &primary_server},
        {controller, ARM_PORT_SECONDARY, &primary_server},
        {controller, ARM_PORT_RTDE, &rtde_server},
    };
    controller->peers = g_ptr_array_new_with_free_func(peer_free);
    for (size_t i = 0; i < PORT_COUNT; i++) {
        struct port *port = controller->ports[i] = g_memdup2(&ports[i], sizeof *port);
        g_autofree char *address = arm_port_address(controller->setup.address, port->number);
        port->listener = listener_new(controller->loop, address, accepted, port, error);
        if (!port->listener)
            return false;
    }
    return true;
}

void peers_free(struct controller *controller)
{
    g_ptr_array_unref(controller->peers);
    for (size_t i = 0; i < PORT_COUNT && controller->ports[i]; i++) {
        listener_free(controller->ports[i]->listener);
        g_free(controller->ports[i]);
    }
}

void peers_advance(struct controller *controller)
{
    for (guint i = 0; i < controller->peers->len; i++) {
        struct peer *peer = controller->peers->pdata[i];
        if (peer->stream && peer->due_s <= controller_time(controller)) {
            peer->due_s = INFINITY;
            peer->protocol->due(peer);
        }
    }
}

double peers_next_s(const struct controller *controller)
{
    double next_s = INFINITY;
    for (guint i = 0; i < controller->peers->len; i++) {
        const struct peer *peer = controller->peers->pdata[i];
        if (peer->stream)
            next_s = fmin(next_s, peer->due_s);
    }
    return next_s;
}

void peers_drop(struct controller *controller, enum peer_choice choice)
{
    for (guint i = 0; i < controller->peers->len; i++) {
        struct peer *peer = controller->peers->pdata[i];
        if (choice == PEERS_ALL || peer->port != ARM_PORT_RTDE)
            peer_close(peer);
    }
}

void peers_cut_off(struct controller *controller)
{
    for (guint i = 0; i < controller->peers->len; i++) {
        struct peer *peer = controller->peers->pdata[i];
        peer->cut_off = true;
    }
}
