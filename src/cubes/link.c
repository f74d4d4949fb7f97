#include "link.h"

#include <bluetooth/bluetooth.h>
#include <bluetooth/rfcomm.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <libserialport.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include "motherlab/base/socket.h"

// An absent radio costs 5 s, and a busy adapter may page three times.
static constexpr double attempt_s = 15;

bool link_is_bluetooth_address(const char *text)
{
    return bachk(text) == 0;
}

static const char *after(const char *scheme, const char *address)
{
    size_t length = strlen(scheme);
    if (g_ascii_strncasecmp(address, scheme, length) != 0)
        return nullptr;
    return address + length + strspn(address + length, " ");
}

struct link_address link_parse(const char *address)
{
    const char *radio = after("rfcomm:", address);
    const char *port = after("serial:", address);
    const char *name = after("unix:", address);
    if (radio && link_is_bluetooth_address(radio))
        return (struct link_address){LINK_RFCOMM, radio};
    if (port && g_path_is_absolute(port))
        return (struct link_address){LINK_SERIAL, port};
    if (name && name[0] != '\0')
        return (struct link_address){LINK_UNIX, name};
    return (struct link_address){LINK_MALFORMED, address};
}

bool link_same(const char *address, const char *other)
{
    struct link_address a = link_parse(address);
    struct link_address b = link_parse(other);
    int (*compare)(const char *, const char *) =
        a.kind == LINK_RFCOMM ? g_ascii_strcasecmp : strcmp;
    return a.kind == b.kind && compare(a.place, b.place) == 0;
}

static int connect_rfcomm(struct loop *loop, int fd, const char *radio, const char *adapter,
                          int channel)
{
    // The adapter is named by its address, because its hci number changes when it is replugged.
    struct sockaddr_rc from = {.rc_family = AF_BLUETOOTH};
    struct sockaddr_rc to = {.rc_family = AF_BLUETOOTH, .rc_channel = (uint8_t)channel};
    str2ba(radio, &to.rc_bdaddr);
    if (adapter) {
        str2ba(adapter, &from.rc_bdaddr);
        if (bind(fd, (const struct sockaddr *)&from, sizeof from) != 0)
            return errno;
    }
    if (connect(fd, (const struct sockaddr *)&to, sizeof to) == 0)
        return 0;
    return errno == EINPROGRESS ? socket_await(loop, fd, loop_now(loop) + attempt_s) : errno;
}

static int open_rfcomm(struct loop *loop, const char *radio, const char *adapter, int channel)
{
    int fd = socket(AF_BLUETOOTH, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, BTPROTO_RFCOMM);
    if (fd < 0)
        return -errno;
    int code = connect_rfcomm(loop, fd, radio, adapter, channel);
    if (code == 0)
        return fd;
    close(fd);
    return -code;
}

// Returns a descriptor of its own for the open port, or minus an errno.
static int configure_port(struct sp_port *port, int baud)
{
    int fd = -1;
    // libserialport 0.1.1 takes no lock, and leaves XON/XOFF on, which eats two byte values.
    if (sp_get_port_handle(port, &fd) != SP_OK || flock(fd, LOCK_EX | LOCK_NB) != 0)
        return -EBUSY;
    if (sp_set_baudrate(port, baud) != SP_OK || sp_set_bits(port, 8) != SP_OK ||
        sp_set_parity(port, SP_PARITY_NONE) != SP_OK || sp_set_stopbits(port, 1) != SP_OK ||
        sp_set_flowcontrol(port, SP_FLOWCONTROL_NONE) != SP_OK ||
        sp_flush(port, SP_BUF_BOTH) != SP_OK)
        return -EIO;

    // As the library leaves it, a quiet port reads as 0 bytes, just as a dead one does.
    struct termios mode;
    if (tcgetattr(fd, &mode) != 0)
        return -errno;
    mode.c_cc[VMIN] = 1;
    if (tcsetattr(fd, TCSANOW, &mode) != 0)
        return -errno;
    int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    return own >= 0 ? own : -errno;
}

static int open_serial(const char *path, int baud)
{
    // Resolved anew each time: a replugged cable comes back under another name behind its symlink.
    g_autofree char *name = realpath(path, nullptr);
    if (!name)
        return -errno;
    struct sp_port *port = nullptr;
    if (sp_get_port_by_name(name, &port) != SP_OK)
        return -ENOTTY;
    int result = 0;
    if (sp_open(port, SP_MODE_READ_WRITE) == SP_OK) {
        result = configure_port(port, baud);
        sp_close(port);
    } else {
        result = errno != 0 ? -errno : -EIO;
    }
    sp_free_port(port);
    return result;
}

static int open_unix(struct loop *loop, const char *name)
{
    g_autofree char *address = g_strconcat("unix:", name, nullptr);
    struct error error;
    int fd = socket_connect(loop, address, loop_now(loop) + attempt_s, &error);
    if (fd >= 0)
        return fd;
    return error.kind == ERROR_INPUT ? -EINVAL : -errno;
}

int link_open(struct loop *loop, const char *address, const char *adapter,
              const struct cubes_settings *settings)
{
    struct link_address parsed = link_parse(address);
    switch (parsed.kind) {
    case LINK_RFCOMM:
        return open_rfcomm(loop, parsed.place, adapter, settings->channel);
    case LINK_SERIAL:
        return open_serial(parsed.place, settings->baud);
    case LINK_UNIX:
        return open_unix(loop, parsed.place);
    default:
        return -EINVAL;
    }
}

bool link_blames_adapter(enum link_kind kind, int code)
{
    return kind == LINK_RFCOMM && (code == EAFNOSUPPORT || code == EPROTONOSUPPORT ||
                                   code == EHOSTUNREACH || code == ECONNABORTED);
}

bool link_is_refusal(int code)
{
    return code == ECONNREFUSED || code == ECONNRESET || code == EBADE || code == EACCES;
}

static const char *explain_rfcomm(int code)
{
    if (link_is_refusal(code))
        return "its radio refuses the call; pair it with `motherlab setup cubes`, and check "
               "cubes.channel";
    switch (code) {
    case EAFNOSUPPORT:
    case EPROTONOSUPPORT:
        return "this kernel, container or service has no Bluetooth; load the rfcomm module, and "
               "allow AF_BLUETOOTH";
    case EHOSTUNREACH:
    case ECONNABORTED:
        return "the computer's Bluetooth adapter is missing or switched off; plug it in again, or "
               "run `bluetoothctl power on`";
    case EHOSTDOWN:
    case ETIMEDOUT:
        return "its radio does not answer; it is off, flat or out of range";
    case EBUSY:
        return "its radio stays busy; another program may hold the cube";
    case EMLINK:
        return "the adapter has no room for another link; disconnect other devices from it";
    default:
        return g_strerror(code);
    }
}

static const char *explain_serial(int code)
{
    switch (code) {
    case ENOENT:
        return "there is no such port; plug it in, or bind it";
    case ENOTTY:
        return "that is not a serial port; check the address";
    case EACCES:
        return "this user may not open the port; add the user to the group dialout";
    case EBUSY:
        return "the port stays busy; another program, such as ModemManager, may hold the cube";
    default:
        return g_strerror(code);
    }
}

const char *link_explain(enum link_kind kind, int code)
{
    if (kind == LINK_RFCOMM)
        return explain_rfcomm(code);
    if (kind == LINK_SERIAL)
        return explain_serial(code);
    return code == ENOENT || code == ECONNREFUSED
               ? "nothing listens there; start the twin, or the program that relays the cube"
               : g_strerror(code);
}
