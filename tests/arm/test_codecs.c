// The codecs against the test vectors of Universal Robots' client library, and against themselves.
#include "motherlab/arm/dashboard.h"
#include "motherlab/arm/primary.h"
#include "motherlab/arm/rtde.h"
#include "motherlab/base/random.h"
#include "support.h"

// From each vector's name to its GBytes.
static GHashTable *load_vectors(const char *file, size_t hex_column)
{
    g_autofree char *path = reference_path(file);
    g_autofree char *text = nullptr;
    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
    GHashTable *vectors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    for (size_t i = 1; lines[i]; i++) {
        g_auto(GStrv) cells = g_strsplit(lines[i], "\t", 0);
        GByteArray *bytes = g_byte_array_new();
        for (const char *hex = cells[hex_column]; *hex; hex += 2)
            wire_put(bytes, g_ascii_strtoull((char[]){hex[0], hex[1], 0}, nullptr, 16), 1);
        if (strstr(lines[i], "LENGTH FIELD IS WRONG"))
            bytes->data[bytes->data[1] ? 1 : 3] += 2;
        g_hash_table_insert(vectors, g_strdup(cells[0]), g_byte_array_free_to_bytes(bytes));
    }
    return vectors;
}

static struct wire vector(GHashTable *vectors, const char *name)
{
    GBytes *bytes = g_hash_table_lookup(vectors, name);
    assert_non_null(bytes);
    return (struct wire){.bytes = g_bytes_get_data(bytes, nullptr),
                         .left = g_bytes_get_size(bytes)};
}

static struct wire_frame frame_of(struct wire wire, enum framing framing)
{
    struct wire_frame frame;
    for (size_t size = 0; size < wire.left; size++)
        assert_int_equal(wire_frame_decode(&frame, framing, wire.bytes, size), FRAME_INCOMPLETE);
    assert_int_equal(wire_frame_decode(&frame, framing, wire.bytes, wire.left), FRAME_COMPLETE);
    assert_int_equal(frame.size, wire.left);
    return frame;
}

static struct wire wire_of(const GByteArray *bytes)
{
    return (struct wire){.bytes = bytes->data, .left = bytes->len};
}

// Uses up both the output and the vector, so that a test can show it left none out.
static void expect(GByteArray *out, GHashTable *vectors, const char *name)
{
    const struct wire expected = vector(vectors, name);
    const size_t header = g_str_has_prefix(name, "parse_") ? FRAMING_RTDE + 1 : 0; // payloads alone
    assert_int_equal(out->len - header, expected.left);
    assert_memory_equal(out->data + header, expected.bytes, expected.left);
    g_byte_array_set_size(out, 0);
    g_hash_table_remove(vectors, name);
}

static void check_requests(GByteArray *out, GHashTable *vectors)
{
    rtde_encode_protocol_request(out, 1);
    expect(out, vectors, "generate_serialized_protocol_v1_request");
    rtde_encode_protocol_request(out, 2);
    expect(out, vectors, "generate_serialized_protocol_v2_request");
    rtde_encode_empty(out, RTDE_SOFTWARE_VERSION);
    expect(out, vectors, "generate_serialized_get_urcontrol_version_request");
    rtde_encode_setup(out, 1, RTDE_SETUP_OUTPUTS, 500, "actual_q,actual_qd");
    expect(out, vectors, "generate_serialized_setup_output_request_protocolv1");
    rtde_encode_setup(out, 2, RTDE_SETUP_OUTPUTS, 500, "actual_q,actual_qd");
    expect(out, vectors, "generate_serialized_setup_output_request_protocolv2");
    rtde_encode_setup(out, 2, RTDE_SETUP_INPUTS, 500, "speed_slider_mask,speed_slider_fraction");
    expect(out, vectors, "generate_serialized_setup_inputs_request");
    rtde_encode_empty(out, RTDE_START);
    expect(out, vectors, "generate_serialized_start_request");
    rtde_encode_empty(out, RTDE_PAUSE);
    expect(out, vectors, "generate_serialized_pause_request");
    rtde_encode_data(out, true, &(struct rtde_recipe){1, 1, {RTDE_UINT32}}, (const double[]){1});
    expect(out, vectors, "serialize_pkg");
}

static struct wire payload_of(GHashTable *vectors, const char *name)
{
    const struct wire wire = vector(vectors, name);
    return g_str_has_prefix(name, "parse_") ? wire : frame_of(wire, FRAMING_RTDE).payload;
}

static void check_replies(GByteArray *out, GHashTable *vectors)
{
    const char *const verdicts[] = {"request_protocol_version", "control_package_start",
                                    "control_package_pause"};
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++) {
        bool accepted = false;
        assert_true(rtde_decode_verdict(&accepted, payload_of(vectors, verdicts[i])) && accepted);
        rtde_encode_verdict(out, (enum rtde_kind) "VSP"[i], true);
        expect(out, vectors, verdicts[i]);
    }
    struct software software;
    assert_true(rtde_decode_software(&software, payload_of(vectors, "get_urcontrol_version")));
    assert_true(software.major == 5 && software.minor == 8);
    rtde_encode_software(out, software);
    expect(out, vectors, "get_urcontrol_version");
}

static void check_recipes(GByteArray *out, GHashTable *vectors)
{
    static const struct {
        const char *name;
        int version, setup, id;
        enum rtde_type types[2];
    } cases[] = {
        {"control_package_setup_outputs", 2, 'O', 1, {RTDE_DOUBLE, RTDE_VECTOR6D}},
        {"parse_accepted_setup_output_protocolv2", 2, 'O', 1, {RTDE_DOUBLE, RTDE_VECTOR6D}},
        {"parse_not_accepted_setup_output_protocolv2", 2, 'O', 0, {RTDE_NOT_FOUND, RTDE_VECTOR6D}},
        {"parse_accepted_setup_output_protocolv1", 1, 'O', 0, {RTDE_DOUBLE, RTDE_VECTOR6D}},
        {"parse_not_accepted_setup_output_protocolv1", 1, 'O', 0, {RTDE_NOT_FOUND, RTDE_VECTOR6D}},
        {"control_package_setup_inputs", 1, 'I', 1, {RTDE_UINT32, RTDE_DOUBLE}},
        {"parse_not_accepted_setup_inputs", 2, 'I', 0, {RTDE_IN_USE, RTDE_IN_USE}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct rtde_recipe recipe;
        const enum rtde_kind setup = (enum rtde_kind)cases[i].setup;
        assert_true(rtde_decode_recipe(&recipe, cases[i].version, setup,
                                       payload_of(vectors, cases[i].name)));
        assert_true(recipe.id == cases[i].id && recipe.count == 2);
        assert_memory_equal(recipe.types, cases[i].types, sizeof cases[i].types);
        rtde_encode_recipe(out, cases[i].version, setup, &recipe);
        expect(out, vectors, cases[i].name);
    }
}

static void check_data(GByteArray *out, GHashTable *vectors)
{
    static const struct {
        const char *name;
        bool with_id;
        enum rtde_type second;
        double timestamp, last;
    } cases[] = {
        {"data_package", true, RTDE_DOUBLE, 16412.206, 1},
        {"parse_pkg_protocolv2", true, RTDE_VECTOR6D, 16854.192, -0.031},
        {"parse_pkg_protocolv1", false, RTDE_VECTOR6D, 16854.192, -0.031},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct rtde_recipe recipe = {1, 2, {RTDE_DOUBLE, cases[i].second}};
        double values[7];
        assert_true(rtde_decode_data(values, cases[i].with_id, &recipe,
                                     payload_of(vectors, cases[i].name)));
        assert_near(values[0], cases[i].timestamp, 1e-6);
        assert_near(values[rtde_type_count(cases[i].second)], cases[i].last, 1e-6);
        rtde_encode_data(out, cases[i].with_id, &recipe, values);
        expect(out, vectors, cases[i].name);
    }
}

static void rtde_matches_every_published_vector([[maybe_unused]] void **state)
{
    GHashTable *vectors = load_vectors("arm/rtde_vectors.tsv", 3);
    g_autoptr(GByteArray) out = g_byte_array_new();
    assert_int_equal(g_hash_table_size(vectors), 23);
    check_requests(out, vectors);
    check_replies(out, vectors);
    check_recipes(out, vectors);
    check_data(out, vectors);
    assert_int_equal(g_hash_table_size(vectors), 0);
    g_hash_table_unref(vectors);
}

static struct primary_message decode_and_encode(GHashTable *vectors, const char *name)
{
    struct primary_message message;
    g_autoptr(GByteArray) out = g_byte_array_new();
    assert_true(primary_decode(&message, frame_of(vector(vectors, name), FRAMING_PRIMARY)));
    primary_encode(out, &message);
    expect(out, vectors, name);
    return message;
}

static void primary_matches_every_published_vector([[maybe_unused]] void **state)
{
    GHashTable *vectors = load_vectors("arm/primary_vectors.tsv", 1);
    struct primary_message message = decode_and_encode(vectors, "version_message");
    assert_string_equal(message.title, "URControl");
    assert_true(message.software.major == 5 && message.software.minor == 24);
    message = decode_and_encode(vectors, "key_message");
    assert_string_equal(message.title, "PROGRAM_XXX_STARTED");
    assert_string_equal(message.text, "textmsg");
    message = decode_and_encode(vectors, "runtime_exception_message");
    assert_true(message.kind == PRIMARY_SCRIPT_ERROR && message.line == 3 && message.column == 1);
    assert_string_equal(message.text, "compile_error_name_not_found:txtmsg:");
    assert_int_equal(decode_and_encode(vectors, "safety_mode_message").safety_mode,
                     SAFETY_PROTECTIVE_STOP);
    assert_int_equal(g_hash_table_size(vectors), 0);
    g_hash_table_unref(vectors);
}

static void random_data_survives_the_wire([[maybe_unused]] void **state)
{
    gsl_rng *random = random_stream(1, "rtde data", 0);
    for (int round = 0; round < 500; round++) {
        struct rtde_recipe recipe = {.id = 7, .count = 1 + gsl_rng_uniform_int(random, 20)};
        double sent[120];
        double read[120];
        size_t count = 0;
        for (size_t i = 0; i < recipe.count; i++) {
            const enum rtde_type type = recipe.types[i] =
                (enum rtde_type)gsl_rng_uniform_int(random, RTDE_NOT_FOUND);
            const double span = type <= RTDE_UINT8 ? 256 : 4294967296;
            const bool is_signed = type == RTDE_INT32 || type == RTDE_VECTOR6INT32;
            for (size_t k = 0; k < rtde_type_count(type); k++)
                sent[count++] = floor((gsl_rng_uniform(random) - (is_signed ? 0.5 : 0)) * span);
        }
        g_autoptr(GByteArray) out = g_byte_array_new();
        rtde_encode_data(out, true, &recipe, sent);
        struct wire payload = frame_of(wire_of(out), FRAMING_RTDE).payload;
        assert_true(rtde_decode_data(read, true, &recipe, payload));
        assert_memory_equal(read, sent, count * sizeof *sent);
        payload.left--;
        assert_false(rtde_decode_data(read, true, &recipe, payload));
    }
    gsl_rng_free(random);
}

static void odd_messages_are_read_or_refused([[maybe_unused]] void **state)
{
    struct wire_frame frame;
    assert_int_equal(wire_frame_decode(&frame, FRAMING_RTDE, (const uint8_t *)"\0\2U", 3),
                     FRAME_MALFORMED);
    assert_int_equal(wire_frame_decode(&frame, FRAMING_PRIMARY, (const uint8_t *)"HTTP/", 5),
                     FRAME_MALFORMED);

    struct software software;
    assert_true(rtde_decode_software(
        &software, (struct wire){(const uint8_t *)"\0\0\0\3\0\0\0\3\0\0\0\4", 12}));
    assert_true(software.bugfix == 4 && software.build == 0);

    for (int version = 1; version <= 2; version++) {
        char text[RTDE_TEXT_SIZE];
        g_autoptr(GByteArray) out = g_byte_array_new();
        rtde_encode_text(out, version, "two\nlines");
        assert_true(rtde_decode_text(text, version, frame_of(wire_of(out), FRAMING_RTDE).payload));
        assert_string_equal(text, "two?lines");
    }

    g_autoptr(GByteArray) brief = g_byte_array_new();
    struct primary_message code = {PRIMARY_ERROR_CODE, .code = 100, .argument = 7, .informs = true,
                                   .brief = true};
    primary_encode(brief, &code);
    assert_true(primary_decode(&code, frame_of(wire_of(brief), FRAMING_PRIMARY)));
    assert_true(code.code == 100 && code.argument == 7 && code.informs && code.brief);

    char line[DASHBOARD_LINE_SIZE];
    assert_int_equal(dashboard_decode_line(line, (const uint8_t *)"Fal", 3), 0);
    assert_int_equal(dashboard_decode_line(line, (const uint8_t *)" False\r\nmore", 12), 8);
    assert_string_equal(line, "False");
    assert_int_equal(dashboard_decode_reply(line), DASHBOARD_FALSE);
    assert_int_equal(dashboard_decode_reply("could not understand: 'true'"), DASHBOARD_OTHER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rtde_matches_every_published_vector),
        cmocka_unit_test(primary_matches_every_published_vector),
        cmocka_unit_test(random_data_survives_the_wire),
        cmocka_unit_test(odd_messages_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
