#include "motherlab/twin/camera.h"

static const struct setting view_settings[] = {
    {SETTING(struct twin_camera_config, "position", position, SETTING_VECTOR), .count = 3,
     .unit = "m", .low = -10, .high = 10, .help = "Where the camera is, in the table's frame."},
    {SETTING(struct twin_camera_config, "look_at", look_at, SETTING_VECTOR), .count = 3,
     .unit = "m", .fallback = "[0, 0, 0]", .low = -10, .high = 10,
     .help = "The point in the middle of its picture."},
    {SETTING(struct twin_camera_config, "roll", roll, SETTING_NUMBER), .unit = "rad",
     .fallback = "0", .help = "How far it is turned from upright about its line of sight."},
    {SETTING(struct twin_camera_config, "field_of_view", field_of_view, SETTING_NUMBER),
     .unit = "rad", .fallback = "70deg", .low = 0.2, .high = 1.6,
     .help = "The angle across its picture, leaving distortion aside."},
    {SETTING(struct twin_camera_config, "distortion", distortion, SETTING_NUMBER),
     .fallback = "-0.08", .low = -0.1, .high = 0.3, .help = "The lens's first radial term."},
    {SETTING(struct twin_camera_config, "centre_offset", centre_offset_px, SETTING_VECTOR),
     .count = 2, .unit = "px", .fallback = "[0, 0]", .low = -100, .high = 100,
     .help = "How far the lens's axis is from the middle of the sensor."},
    {},
};

static const struct setting view_item = {SETTING_ITEM(struct twin_camera_config, SETTING_SECTION),
                                         .settings = view_settings};

// No two are quite alike, as in a real room.
#define DEFAULT_VIEWS                                                                              \
    "[{position: [340mm, 320mm, 680mm], look_at: [30mm, 20mm, 0], roll: 1deg,"                     \
    "  centre_offset: [6px, -4px]},"                                                               \
    " {position: [-310mm, 350mm, 700mm], look_at: [-20mm, 40mm, 0], roll: -2deg,"                  \
    "  field_of_view: 71deg, distortion: -0.07, centre_offset: [-5px, 3px]},"                      \
    " {position: [-350mm, -330mm, 660mm], look_at: [-40mm, -10mm, 0], roll: 1.5deg,"               \
    "  field_of_view: 69deg, distortion: -0.09, centre_offset: [2px, 7px]},"                       \
    " {position: [320mm, -300mm, 710mm], look_at: [10mm, -40mm, 0], roll: -0.5deg,"                \
    "  field_of_view: 70.5deg, centre_offset: [-8px, -2px]}]"

const struct setting twin_cameras_settings[] = {
    {SETTING(struct twin_cameras_config, "views", views, SETTING_LIST), .item = &view_item,
     .fallback = DEFAULT_VIEWS, .low = 1, .high = CAMERAS_MAX,
     .help = "Where each of the lab's cameras really is."},
    {SETTING(struct twin_cameras_config, "blur", blur_px, SETTING_NUMBER), .unit = "px",
     .fallback = "0.8px", .low = 0.3, .high = 3, .help = "Standard deviation of the lenses' blur."},
    {SETTING(struct twin_cameras_config, "noise", noise, SETTING_NUMBER), .fallback = "2.5",
     .low = 0, .high = 30, .help = "Standard deviation of the sensors' noise, in grey levels."},
    {SETTING(struct twin_cameras_config, "glare", glare, SETTING_NUMBER), .fallback = "0.15",
     .low = 0, .high = 1, .help = "Peak of a patch of reflected light, as a fraction of white."},
    {SETTING(struct twin_cameras_config, "clutter", clutter, SETTING_INT), .fallback = "40",
     .low = 0, .high = 2000, .help = "Number of marks on the table."},
    {SETTING(struct twin_cameras_config, "mjpeg", mjpeg, SETTING_BOOL), .fallback = "false",
     .help = "Whether frames are compressed as a webcam's are, which takes far longer."},
    {},
};

struct calibrated_camera twin_camera_truth(const struct twin_camera_config *view, int width,
                                           int height)
{
    struct vec3 ahead = vec3_unit(vec3_sub(view->look_at, view->position));
    bool vertical = hypot(ahead.x, ahead.y) < 1e-6;
    struct vec3 up = vertical ? (struct vec3){0, 1, 0} : (struct vec3){0, 0, 1};
    struct vec3 right = vec3_unit(vec3_cross(ahead, up));
    struct transform table_from_camera = transform_compose(
        transform_from_axes(view->position, right, vec3_cross(ahead, right), ahead),
        transform_from_yaw((struct vec3){0, 0, 0}, view->roll));
    double focal = width / 2.0 / tan(view->field_of_view / 2);
    return (struct calibrated_camera){
        .lens = {.width = width,
                 .height = height,
                 .fx = focal,
                 .fy = focal,
                 .cx = (width - 1) / 2.0 + view->centre_offset_px[0],
                 .cy = (height - 1) / 2.0 + view->centre_offset_px[1],
                 .k1 = view->distortion},
        .camera_from_table = transform_inverse(table_from_camera),
    };
}
