#include "motherlab/vision/settings.h"

#include <string.h>

#include "motherlab/vision/calibration.h"
#include "motherlab/vision/detector.h"

static const struct setting camera_settings[] = {
    {SETTING(struct camera_config, "name", name, SETTING_TEXT),
     .help = "What messages and the calibration call this camera."},
    {SETTING(struct camera_config, "address", address, SETTING_TEXT),
     .help = "v4l2: and a device under /dev/v4l/by-path or /dev/v4l/by-id, or unix: and a socket."},
    {},
};

static const struct setting camera_item = {SETTING_ITEM(struct camera_config, SETTING_SECTION),
                                           .settings = camera_settings};

static const char *const format_names[] = {"mjpeg", "yuyv", nullptr};

static const struct setting mode_settings[] = {
    {SETTING(struct camera_mode, "width", width, SETTING_INT), .fallback = "1280", .low = 64,
     .high = 4096, .help = "Width of a frame, in pixels."},
    {SETTING(struct camera_mode, "height", height, SETTING_INT), .fallback = "720", .low = 64,
     .high = 4096, .help = "Height of a frame, in pixels."},
    {SETTING(struct camera_mode, "rate", rate_hz, SETTING_NUMBER), .unit = "Hz", .fallback = "20Hz",
     .low = 1, .high = 240, .help = "Frames a second; a camera may choose the nearest it has."},
    {SETTING(struct camera_mode, "format", format, SETTING_CHOICE), .choices = format_names,
     .fallback = "mjpeg", .help = "How frames are sent; yuyv needs about ten times the bandwidth."},
    {SETTING(struct camera_mode, "exposure", exposure_s, SETTING_NUMBER), .unit = "s",
     .fallback = "8ms", .low = 0.0001, .high = 1, .help = "The fixed exposure time."},
    {SETTING(struct camera_mode, "focus", focus, SETTING_INT), .fallback = "0", .low = 0,
     .high = 65535, .help = "The fixed focus, in the camera's own steps, if it has a motor."},
    {},
};

// clang-format off
#define BOARD_SETTINGS(default_columns, default_rows, default_square)                              \
    {SETTING(struct board, "columns", columns, SETTING_INT), .fallback = (default_columns),        \
     .low = BOARD_MIN_SIDE, .high = BOARD_MAX_SIDE, .help = "Inner corners in a row."},            \
    {SETTING(struct board, "rows", rows, SETTING_INT), .fallback = (default_rows),                 \
     .low = BOARD_MIN_SIDE, .high = BOARD_MAX_SIDE, .help = "Inner corners in a column."},         \
    {SETTING(struct board, "square", square, SETTING_NUMBER), .unit = "m",                         \
     .fallback = (default_square), .low = 0.002, .high = 0.2,                                      \
     .help = "Side of one square, as printed."}
// clang-format on

static const struct setting marker_settings[] = {BOARD_SETTINGS("4", "5", "9mm"), {}};
static const struct setting calibration_board_settings[] = {BOARD_SETTINGS("9", "6", "24mm"), {}};

const struct setting cameras_settings[] = {
    {SETTING(struct cameras_config, "devices", devices, SETTING_LIST), .item = &camera_item,
     .low = 2, .high = CAMERAS_MAX, .help = "The cameras."},
    {SETTING(struct cameras_config, "mode", mode, SETTING_SECTION), .settings = mode_settings,
     .help = "What every camera is set to."},
    {SETTING(struct cameras_config, "calibration", calibration, SETTING_PATH),
     .fallback = "calibration.json", .help = "The file that `motherlab setup cameras` writes."},
    {SETTING(struct cameras_config, "marker", marker, SETTING_SECTION), .settings = marker_settings,
     .help = "The chessboard on each cube."},
    {SETTING(struct cameras_config, "calibration_board", calibration_board, SETTING_SECTION),
     .settings = calibration_board_settings, .help = "The chessboard used to calibrate."},
    {SETTING(struct cameras_config, "detector", detector, SETTING_CHOICE),
     .choices = detector_names, .fallback = "fast",
     .help = "What finds the markers; opencv is the paper's, and far slower."},
    {SETTING(struct cameras_config, "timeout", timeout_s, SETTING_NUMBER), .unit = "s",
     .fallback = "1s", .low = 0.1, .high = 30,
     .help = "A camera that sends no usable frame for this long is lost."},
    {SETTING(struct cameras_config, "record_paths", record_paths, SETTING_BOOL), .fallback = "true",
     .help = "Whether the child is followed through each trial, and its path recorded."},
    {},
};

static bool check_board(const struct board *board, const struct node *node, struct error *error)
{
    return !board_is_symmetric(board) ||
           node_error(node, error,
                      "a board of %dx%d inner corners looks the same after half a turn; make one "
                      "count odd and the other even, as in 4x5",
                      board->columns, board->rows);
}

static bool check_name(const char *name, const struct node *node, struct error *error)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
    return (length > 0 && length < CAMERA_NAME_SIZE && name[length] == '\0') ||
           node_error(node, error, "a camera's name is 1 to %d letters, digits, '_' or '-'",
                      CAMERA_NAME_SIZE - 1);
}

static bool check_address(const char *address, const struct node *node, struct error *error)
{
    if (g_str_has_prefix(address, "v4l2:/dev/video"))
        return node_error(node, error,
                          "the numbers of /dev/video change from one boot to the next; use the "
                          "camera's name under /dev/v4l/by-path or /dev/v4l/by-id");
    return g_str_has_prefix(address, "v4l2:/") || g_str_has_prefix(address, "unix:") ||
           node_error(node, error,
                      "a camera's address is v4l2:/dev/v4l/by-path/NAME, v4l2:/dev/v4l/by-id/NAME "
                      "or unix:SOCKET");
}

static bool check_device(const struct camera_config *devices, size_t index, const struct node *node,
                         struct error *error)
{
    const struct camera_config *device = &devices[index];
    if (!check_name(device->name, node_to_blame(node, "name"), error) ||
        !check_address(device->address, node_to_blame(node, "address"), error))
        return false;
    for (const struct camera_config *other = devices; other < device; other++) {
        if (g_ascii_strcasecmp(other->name, device->name) == 0)
            return node_error(node, error, "two cameras are named '%s'; give each its own name",
                              device->name);
        if (strcmp(other->address, device->address) == 0)
            return node_error(node, error, "camera '%s' has this address too; give each its own",
                              other->name);
    }
    return true;
}

bool cameras_config_check(const struct cameras_config *config, const struct node *node,
                          struct error *error)
{
    for (size_t i = 0; i < config->devices.count; i++)
        if (!check_device(config->devices.items, i, node_find(node, "devices")->items[i], error))
            return false;
    return check_board(&config->marker, node_to_blame(node, "marker"), error) &&
           check_board(&config->calibration_board, node_to_blame(node, "calibration_board"), error);
}
