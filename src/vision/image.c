#include "motherlab/vision/image.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <sys/stat.h>

#include "decode.h"
#include "motherlab/base/vectorized.h"

uint8_t *picture_resize(struct picture *picture, int width, int height)
{
    size_t size = (size_t)width * (size_t)height;
    if (size > picture->capacity) {
        g_free(picture->memory);
        picture->memory = g_malloc(size);
        picture->capacity = size;
    }
    picture->image = (struct image){picture->memory, width, height, width};
    return picture->memory;
}

void picture_clear(struct picture *picture)
{
    g_free(picture->memory);
    *picture = (struct picture){};
}

bool picture_check_size(size_t width, size_t height, struct error *error)
{
    if (width <= IMAGE_MAX_SIDE && height <= IMAGE_MAX_SIDE && width * height <= IMAGE_MAX_PIXELS)
        return true;
    return error_set(error, ERROR_INPUT,
                     "the picture is too large at %zux%zu pixels; the limits are %d a side and %d "
                     "million in all",
                     width, height, IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS / 1000000);
}

static bool decode_png(struct picture *picture, const uint8_t *bytes, size_t size,
                       struct error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes, size))
        return error_set(error, ERROR_INPUT, "the PNG is damaged or cut short (%s)", png.message);
    if (!picture_check_size(png.width, png.height, error)) {
        png_image_free(&png);
        return false;
    }
    png.format = PNG_FORMAT_GRAY;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    const png_color paper = {UINT8_MAX, UINT8_MAX, UINT8_MAX};
    uint8_t *pixels = picture_resize(picture, (int)png.width, (int)png.height);
    if (!png_image_finish_read(&png, &paper, pixels, 0, nullptr))
        return error_set(error, ERROR_INPUT, "the PNG is damaged or cut short (%s)", png.message);
    return true;
}

bool picture_decode(struct picture *picture, const uint8_t *bytes, size_t size, struct error *error)
{
    if (size >= 2 && bytes[0] == 0xFF && bytes[1] == 0xD8)
        return picture_decode_jpeg(picture, bytes, size, error);
    if (png_sig_cmp(bytes, 0, size) == 0)
        return decode_png(picture, bytes, size, error);
    return error_set(error, ERROR_INPUT, "this is not a JPEG or PNG picture");
}

bool picture_load(struct picture *picture, const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, ERROR_INPUT, "%s: this is not a plain file", path);
    if (status.st_size > IMAGE_MAX_FILE_BYTES)
        return error_set(error, ERROR_INPUT, "%s: the file is too large; the limit is %d MiB", path,
                         IMAGE_MAX_FILE_BYTES >> 20);
    g_autofree char *bytes = nullptr;
    size_t size = 0;
    g_autoptr(GError) failure = nullptr;
    if (!g_file_get_contents(path, &bytes, &size, &failure))
        return error_set(error, ERROR_INPUT, "%s", failure->message);
    return picture_decode(picture, (const uint8_t *)bytes, size, error) ||
           error_prefix(error, "%s", path);
}

VECTORIZED static void copy_luma(uint8_t *restrict grey, const uint8_t *restrict yuyv,
                                 ptrdiff_t width)
{
    for (ptrdiff_t x = 0; x < width; x++)
        grey[x] = yuyv[2 * x];
}

void picture_from_yuyv(struct picture *picture, const uint8_t *bytes, int width, int height,
                       ptrdiff_t stride)
{
    uint8_t *pixels = picture_resize(picture, width, height);
    for (ptrdiff_t y = 0; y < height; y++)
        copy_luma(pixels + y * width, bytes + y * stride, width);
}
