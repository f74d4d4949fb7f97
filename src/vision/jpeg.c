// JPEG through libjpeg's own interface, which says what kind of damage it met.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

#include "decode.h"

enum {
    MAX_PADDING_BYTES = 32, // many webcams pad their frames before a marker
    MAX_SCANS = 100,        // each scan of a progressive file costs a pass over the picture
};

struct decoding {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    struct error *error;
};

static void give_up(j_common_ptr jpeg)
{
    struct decoding *decoding = jpeg->client_data;
    char reason[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, reason);
    error_set(decoding->error, ERROR_INPUT, "the JPEG is damaged or cut short (%s)", reason);
    longjmp(decoding->escape, 1);
}

// Left alone, libjpeg only warns of missing data and makes up the rest of the picture.
static void judge_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    bool padding = code == JWRN_EXTRANEOUS_DATA && jpeg->err->msg_parm.i[0] <= MAX_PADDING_BYTES;
    bool odd_header =
        code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !padding && !odd_header)
        give_up(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    struct decoding *decoding = jpeg->client_data;
    if (decoding->jpeg.input_scan_number <= MAX_SCANS)
        return;
    error_set(decoding->error, ERROR_INPUT, "the JPEG has more than %d scans", MAX_SCANS);
    longjmp(decoding->escape, 1);
}

static bool decode(struct picture *picture, struct decoding *decoding, const uint8_t *bytes,
                   size_t size)
{
    struct jpeg_decompress_struct *jpeg = &decoding->jpeg;
    if (setjmp(decoding->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &decoding->progress;
    jpeg_mem_src(jpeg, bytes, size);
    jpeg_read_header(jpeg, true);
    if (!picture_check_size(jpeg->image_width, jpeg->image_height, decoding->error))
        return false;
    jpeg->out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(jpeg);
    uint8_t *pixels = picture_resize(picture, (int)jpeg->output_width, (int)jpeg->output_height);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = pixels + (size_t)jpeg->output_scanline * jpeg->output_width;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_decompress(jpeg);
    return true;
}

bool picture_decode_jpeg(struct picture *picture, const uint8_t *bytes, size_t size,
                         struct error *error)
{
    struct decoding decoding = {.progress.progress_monitor = limit_scans, .error = error};
    decoding.jpeg.err = jpeg_std_error(&decoding.errors);
    decoding.jpeg.client_data = &decoding;
    decoding.errors.error_exit = give_up;
    decoding.errors.emit_message = judge_message;
    bool decoded = decode(picture, &decoding, bytes, size);
    jpeg_destroy_decompress(&decoding.jpeg);
    return decoded;
}

GBytes *jpeg_encode(const uint8_t *pixels, int width, int height, int channels, int quality)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = nullptr;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)width;
    jpeg.image_height = (JDIMENSION)height;
    jpeg.input_components = channels;
    jpeg.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, true);
    jpeg_start_compress(&jpeg, true);
    for (ptrdiff_t y = 0; y < height; y++) {
        JSAMPROW row = (JSAMPROW)(pixels + y * width * channels); // libjpeg only reads it
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}
