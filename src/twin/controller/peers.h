// The controller's ports, and the clients that are connected to them.
#ifndef MOTHERLAB_TWIN_CONTROLLER_PEERS_H
#define MOTHERLAB_TWIN_CONTROLLER_PEERS_H

#include <string.h>

#include "motherlab/base/stream.h"
#include "state.h"

struct peer {
    struct controller *controller;
    enum arm_port port;
    const struct protocol *protocol;
    struct stream *stream; // null once it is closed; the peer itself is freed later
    bool cut_off;          // nothing passes either way
    bool read_only;        // it was opened in Local mode
    double due_s;          // when its protocol next has something to do
    GByteArray *out;       // for peer_send
    struct rtde_client *rtde;
};

// `closed` and `freed` may be null.
struct protocol {
    void (*opened)(struct peer *peer);
    // As in struct stream_handler.
    size_t (*received)(struct peer *peer, const uint8_t *bytes, size_t size);
    void (*due)(struct peer *peer);
    void (*closed)(struct peer *peer);
    void (*freed)(struct peer *peer);
};

extern const struct protocol rtde_server, primary_server, dashboard_server;

// Sends the first `size` bytes of `out`, and takes them off it.
void peer_send_part(struct peer *peer, size_t size);
void peer_send(struct peer *peer);
void peer_close(struct peer *peer);

bool peers_listen(struct controller *controller, struct error *error);
void peers_free(struct controller *controller);
void peers_advance(struct controller *controller);
double peers_next_s(const struct controller *controller);

enum peer_choice { PEERS_ALL, PEERS_BUT_RTDE };
void peers_drop(struct controller *controller, enum peer_choice choice);
void peers_cut_off(struct controller *controller);

void primary_server_announce(struct controller *controller, const struct primary_message *message);
void rtde_server_fall_silent(struct controller *controller);

#endif
