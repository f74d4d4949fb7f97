#include "chip.h"

#include <avr_adc.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_hex.h>
#include <stdlib.h>
#include <unistd.h>

enum { NOMINAL_HERTZ = 16000000, SUPPLY_MV = 5000, PORTB = 0x25, MCUSR = 0x54, BORF = 4 };

// simavr takes 11 bit times for a byte and drops what comes faster, so one goes in at each step.
static constexpr double step_s = 11.0 / 9600;

const char *__lsan_default_suppressions(void)
{
    return "leak:libsimavr";
}

static double time_of(const struct chip *chip, avr_cycle_count_t cycle)
{
    return chip->started_s + (double)cycle / chip->hertz;
}

static void on_pin(avr_irq_t *irq, uint32_t value, void *context)
{
    struct chip *chip = context;
    bool high = value & 1;
    if (high && !chip->high)
        chip->rise_cycle = chip->avr->cycle;
    if (!high && chip->high) {
        struct pulse pulse = {time_of(chip, chip->rise_cycle),
                              (double)(chip->avr->cycle - chip->rise_cycle) / chip->hertz * 1e6};
        g_array_append_val(chip->pulses, pulse);
    }
    chip->high = high;
}

static void on_output(avr_irq_t *irq, uint32_t value, void *context)
{
    struct chip *chip = context;
    stream_write(chip->cable.far_end, &(uint8_t){(uint8_t)value}, 1);
}

static size_t on_input(void *context, const uint8_t *bytes, size_t size)
{
    struct chip *chip = context;
    g_byte_array_append(chip->input, bytes, (guint)size);
    return size;
}

// In place of simavr's own, which sleeps in real time.
static void count_sleep(avr_t *avr, avr_cycle_count_t cycles)
{
    struct chip *chip = avr->custom.data;
    chip->slept_cycles += cycles;
}

// Keeps a sleeping chip from jumping past the end of a step.
static avr_cycle_count_t end_step(avr_t *avr, avr_cycle_count_t when, void *context)
{
    return when + 1;
}

static void step(void *context)
{
    struct chip *chip = context;
    avr_t *avr = chip->avr;
    double now_s = loop_now(chip->loop);
    avr_cycle_count_t until = (avr_cycle_count_t)((now_s - chip->started_s) * chip->hertz);
    if (until > avr->cycle)
        avr_cycle_timer_register(avr, until - avr->cycle, end_step, chip);
    while (avr->cycle < until)
        assert_in_set(avr_run(avr), ((LargestIntegralType[]){cpu_Running, cpu_Sleeping}), 2);
    avr_cycle_timer_cancel(avr, end_step, chip);
    // Bytes cross the cable exactly at the steps, however busy the kernel is, so runs repeat.
    uint8_t bytes[64];
    cable_push(&chip->cable);
    ssize_t size = read(chip->cable.far_fd, bytes, sizeof bytes);
    on_input(chip, bytes, (size_t)MAX(size, 0));
    if (chip->input->len > 0) {
        avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT),
                      chip->input->data[0]);
        g_byte_array_remove_index(chip->input, 0);
    }
    loop_timer_set(chip->timer, now_s + step_s);
}

static void flash(avr_t *avr)
{
    uint32_t size = 0;
    uint32_t start = 0;
    uint8_t *code = read_ihex_file(CUBE_HEX, &size, &start);
    assert_non_null(code);
    avr_loadcode(avr, code, size, start);
    free(code);
}

struct chip *chip_new(struct loop *loop, const char *cable_path, double clock_error_ppm)
{
    struct chip *chip = g_new(struct chip, 1);
    avr_t *avr = avr_make_mcu_by_name("atmega328p");
    *chip = (struct chip){.avr = avr,
                          .loop = loop,
                          .timer = loop_timer_new(loop, step, chip),
                          .input = g_byte_array_new(),
                          .started_s = loop_now(loop),
                          .hertz = NOMINAL_HERTZ * (1 + clock_error_ppm * 1e-6),
                          .pulses = g_array_new(false, false, sizeof(struct pulse))};
    avr_init(avr);
    avr->frequency = NOMINAL_HERTZ;
    avr->vcc = avr->avcc = avr->aref = SUPPLY_MV;
    avr->sleep = count_sleep;
    avr->custom.data = chip;
    flash(avr);
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &(uint32_t){});
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                            on_output, chip);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), 1), on_pin, chip);
    chip_set_battery(chip, 3.9);
    cable_plug(&chip->cable, loop, cable_path,
               (struct stream_handler){.received = on_input, .context = chip});
    step(chip);
    return chip;
}

void chip_free(struct chip *chip)
{
    cable_unplug(&chip->cable);
    loop_timer_free(chip->timer);
    avr_terminate(chip->avr);
    g_byte_array_unref(chip->input);
    g_array_unref(chip->pulses);
    g_free(chip);
}

void chip_set_battery(struct chip *chip, double volts)
{
    avr_raise_irq(avr_io_getirq(chip->avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0),
                  (uint32_t)(volts * 1e3));
}

void chip_brown_out(struct chip *chip)
{
    avr_reset(chip->avr);
    chip->avr->data[MCUSR] = BORF;
}

bool chip_powers_servo(const struct chip *chip)
{
    return chip->avr->data[PORTB] & 1;
}
