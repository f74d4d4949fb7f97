// One RTDE connection, with the recipes that the program needs. The loop drains it at all times,
// and only the newest sample is kept. A link that breaks is never mended: open another.
#ifndef MOTHERLAB_ARM_RTDE_LINK_H
#define MOTHERLAB_ARM_RTDE_LINK_H

#include "motherlab/arm/modes.h"
#include "motherlab/base/log.h"
#include "motherlab/base/loop.h"
#include "program.h"

// The output recipe's numbers, in order. All are finite.
struct sample {
    double timestamp; // since the controller started
    struct joints joints, speeds;
    double tcp_pose[POSE_SIZE];
    double inputs, outputs;
    double robot_mode, safety_mode, runtime_state;
    double registers[OUTPUT_COUNT];
    double tcp_offset[POSE_SIZE]; // only with SOFTWARE_TCP_OFFSET
};

struct rtde_link;

struct rtde_link_setup {
    const struct arm_settings *settings;
    const struct log *log;
    bool commanding; // claims the input registers, which only one client can have
    // Gets each sample that is newer than the last, from the first on.
    void (*sampled)(void *context, const struct sample *sample);
    void *context;
};

// Returns once the state is seen to advance. It fails with ERROR_RETRY for what may pass, and sets
// `in_use` if that is another owner of the registers.
struct rtde_link *rtde_link_open(bool *in_use, struct loop *loop, struct rtde_link_setup setup,
                                 struct error *error);
void rtde_link_close(struct rtde_link *link);

struct software rtde_link_software(const struct rtde_link *link);
int rtde_link_first_register(const struct rtde_link *link);
bool rtde_link_commanding(const struct rtde_link *link);
// Why it no longer works, or null.
const char *rtde_link_fault(const struct rtde_link *link);
// When, on our clock, the newest sample was taken, which may be long before it was read.
double rtde_link_taken_s(const struct rtde_link *link);

// These need a commanding link.
void rtde_link_send_heartbeat(struct rtde_link *link, int32_t beat, int32_t permit);
void rtde_link_send_order(struct rtde_link *link, int32_t sequence, const struct order *order);

#endif
