#include "page.h"

#include <microhttpd.h>

static const unsigned char page_index_html[] = {
#embed "page/index.html"
};
static const unsigned char page_style_css[] = {
#embed "page/style.css"
};
static const unsigned char page_icon_svg[] = {
#embed "page/icon.svg"
};
static const unsigned char page_main_js[] = {
#embed "page/main.js"
};
static const unsigned char page_api_js[] = {
#embed "page/api.js"
};
static const unsigned char page_dom_js[] = {
#embed "page/dom.js"
};
static const unsigned char page_panels_js[] = {
#embed "page/panels.js"
};
static const unsigned char page_drawings_js[] = {
#embed "page/drawings.js"
};

static const struct file {
    const char *path, *type;
    const unsigned char *bytes;
    size_t size;
} files[] = {
    {"/", "text/html; charset=utf-8", page_index_html, sizeof page_index_html},
    {"/style.css", "text/css; charset=utf-8", page_style_css, sizeof page_style_css},
    {"/icon.svg", "image/svg+xml", page_icon_svg, sizeof page_icon_svg},
    {"/main.js", "text/javascript", page_main_js, sizeof page_main_js},
    {"/api.js", "text/javascript", page_api_js, sizeof page_api_js},
    {"/dom.js", "text/javascript", page_dom_js, sizeof page_dom_js},
    {"/panels.js", "text/javascript", page_panels_js, sizeof page_panels_js},
    {"/drawings.js", "text/javascript", page_drawings_js, sizeof page_drawings_js},
};

static const struct file *find_file(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (g_str_equal(files[i].path, path))
            return &files[i];
    return nullptr;
}

bool page_has(const char *path)
{
    return find_file(path) != nullptr;
}

struct http_response page_serve(const char *path)
{
    const struct file *file = find_file(path);
    return (struct http_response){
        MHD_HTTP_OK, file->type, g_bytes_new_static(file->bytes, file->size),
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'"};
}
