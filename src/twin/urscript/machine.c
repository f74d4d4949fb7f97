#include "machine.h"

#include <string.h>

#include "code.h"
#include "motherlab/arm/kinematics.h"

enum {
    MAX_THREADS = 64,
    MAX_CALL_DEPTH = 32,
    STACK_SIZE = 512,
    MAX_STEPS_PER_CYCLE = 100000, // more can only be a loop that never waits
};

struct call_frame {
    const struct script_function *function;
    size_t address;
    struct script_value *locals;
};

struct script_thread {
    int id, parent, joining;
    bool ended;
    int64_t wake_cycle;
    size_t depth, height;
    struct call_frame frames[MAX_CALL_DEPTH];
    struct script_value stack[STACK_SIZE];
};

struct machine {
    struct script *script;
    void *host;
    bool single_floats, ended;
    struct script_value *globals;
    GPtrArray *threads; // in the order in which they started, the program's own first
    int last_id;
    int64_t cycle;
};

static const char too_deep[] = "the calls or expressions are nested too deeply";

// The arguments on the stack, in the order of the parameters.
static void pop_arguments(struct script_value *ordered, size_t count, const struct machine *machine,
                          struct script_thread *thread, const struct instruction *call)
{
    for (size_t i = 0; i < count; i++)
        ordered[i].kind = SCRIPT_NONE;
    thread->height -= call->operand;
    for (size_t i = 0; i < call->operand; i++) {
        const struct script_argument *argument = &g_array_index(
            machine->script->arguments, struct script_argument, call->first_argument + i);
        ordered[argument->position] = thread->stack[thread->height + i];
    }
}

static const char *enter(struct script_thread *thread, const struct script_function *function,
                         const struct script_value *arguments)
{
    const size_t count = function->locals->len;
    if (thread->depth == MAX_CALL_DEPTH || thread->height + count >= STACK_SIZE)
        return too_deep;
    struct script_value *locals = &thread->stack[thread->height];
    for (size_t i = 0; i < count; i++) {
        const bool given =
            arguments && i < function->parameter_count && arguments[i].kind != SCRIPT_NONE;
        locals[i] = given ? arguments[i] : script_scalar(SCRIPT_NONE, 0);
    }
    thread->height += count;
    thread->frames[thread->depth++] = (struct call_frame){function, 0, locals};
    return nullptr;
}

static const char *start_thread(struct machine *machine, const struct script_function *function,
                                int parent)
{
    if (machine->threads->len == MAX_THREADS || machine->last_id == INT32_MAX)
        return "too many threads";
    struct script_thread *thread = g_new(struct script_thread, 1);
    memset(thread, 0, offsetof(struct script_thread, frames));
    thread->id = ++machine->last_id;
    thread->parent = parent;
    g_ptr_array_add(machine->threads, thread);
    return enter(thread, function, nullptr);
}

static struct script_thread *find_thread(const struct machine *machine, double id)
{
    for (guint i = 0; i < machine->threads->len; i++) {
        struct script_thread *thread = machine->threads->pdata[i];
        if (thread->id == id && !thread->ended)
            return thread;
    }
    return nullptr;
}

static void end_thread(struct machine *machine, struct script_thread *thread, bool with_children)
{
    thread->ended = true;
    machine->ended |= thread->parent == 0;
    for (guint i = 0; i < machine->threads->len; i++) {
        struct script_thread *other = machine->threads->pdata[i];
        if (other->joining == thread->id)
            other->wake_cycle = 0;
        if (with_children && other->parent == thread->id)
            end_thread(machine, other, true);
    }
}

static void leave(struct machine *machine, struct script_thread *thread)
{
    const struct call_frame *frame = &thread->frames[--thread->depth];
    *frame->locals = thread->stack[thread->height - 1];
    thread->height = (size_t)(frame->locals - thread->stack) + 1;
    if (thread->depth == 0)
        end_thread(machine, thread, false);
}

static bool is_of_kind(const struct script_value *value, char letter)
{
    if (value->kind == SCRIPT_NONE)
        return g_ascii_isupper(letter);
    switch (g_ascii_tolower(letter)) {
    case 'b':
        return value->kind == SCRIPT_BOOLEAN;
    case 'i':
        return value->kind == SCRIPT_INTEGER;
    case 'n':
        return script_is_number(value);
    case 's':
        return value->kind == SCRIPT_STRING;
    case 'p':
        return value->kind == SCRIPT_POSE;
    case 'l':
        return value->kind == SCRIPT_LIST;
    case 'v':
        return value->count == POSE_SIZE;
    default:
        return true;
    }
}

static const char *call_builtin(struct machine *machine, struct script_thread *thread,
                                const struct instruction *instruction)
{
    const struct script_builtin *builtin = instruction->builtin;
    const size_t count = strlen(builtin->kinds);
    struct script_value arguments[SCRIPT_MAX_PARAMETERS];
    pop_arguments(arguments, count, machine, thread, instruction);
    for (size_t i = 0; i < count; i++) {
        if (!is_of_kind(&arguments[i], builtin->kinds[i]))
            return "type_error: an argument has the wrong type";
    }
    struct script_call call = {machine->host, thread->id, builtin->variant, arguments};
    const char *problem = builtin->call(&call);
    thread->stack[thread->height++] = call.result;
    thread->wake_cycle = call.wait_cycles == SCRIPT_UNTIL_WOKEN ? SCRIPT_UNTIL_WOKEN
                                                                : machine->cycle + call.wait_cycles;
    return problem;
}

static const char *call_function(struct machine *machine, struct script_thread *thread,
                                 const struct instruction *call)
{
    if (call->builtin)
        return call_builtin(machine, thread, call);
    struct script_value arguments[SCRIPT_MAX_PARAMETERS];
    pop_arguments(arguments, call->function->parameter_count, machine, thread, call);
    return enter(thread, call->function, arguments);
}

static const char *join_or_kill(struct machine *machine, struct script_thread *thread, bool kill)
{
    const struct script_value *handle = &thread->stack[--thread->height];
    if (handle->kind != SCRIPT_INTEGER)
        return "type_error: that is not a thread";
    struct script_thread *other = find_thread(machine, handle->number);
    if (other && kill) {
        end_thread(machine, other, true);
    } else if (other) {
        thread->joining = other->id;
        thread->wake_cycle = SCRIPT_UNTIL_WOKEN;
    }
    return nullptr;
}

static const char *push(struct script_thread *thread, const struct script_value *value)
{
    thread->stack[thread->height++] = *value;
    return nullptr;
}

static const char *access_variable(struct machine *machine, struct script_thread *thread,
                                   const struct instruction *instruction)
{
    struct script_value *slots =
        instruction->global ? machine->globals : thread->frames[thread->depth - 1].locals;
    struct script_value *variable = &slots[instruction->operand];
    if (instruction->opcode == OP_STORE)
        return script_assign(variable, &thread->stack[--thread->height]);
    if (instruction->opcode == OP_GIVEN) {
        const struct script_value given =
            script_scalar(SCRIPT_BOOLEAN, variable->kind != SCRIPT_NONE);
        return push(thread, &given);
    }
    return variable->kind == SCRIPT_NONE ? "the variable has no value yet" : push(thread, variable);
}

// Replaces the top `count` values by one, and returns the lowest of them.
static struct script_value *reduce(struct script_thread *thread, size_t count)
{
    thread->height = thread->height - count + 1;
    return &thread->stack[thread->height - 1];
}

static const char *execute(struct machine *machine, struct script_thread *thread,
                           const struct instruction *instruction)
{
    struct call_frame *frame = &thread->frames[thread->depth - 1];
    const size_t operand = instruction->operand;
    struct script_value *values;
    switch (instruction->opcode) {
    case OP_CONSTANT:
        return push(thread,
                    &g_array_index(machine->script->constants, struct script_value, operand));
    case OP_LOAD:
    case OP_STORE:
    case OP_GIVEN:
        return access_variable(machine, thread, instruction);
    case OP_GET_ITEM:
        values = reduce(thread, 2);
        return script_get_item(&values[0], &values[1]);
    case OP_SET_ITEM:
        values = reduce(thread, 3);
        return script_set_item(&values[0], &values[1], &values[2]);
    case OP_LIST:
        return script_collect(reduce(thread, operand), SCRIPT_LIST, operand);
    case OP_POSE:
        return script_collect(reduce(thread, operand), SCRIPT_POSE, operand);
    case OP_BINARY:
        values = reduce(thread, 2);
        return script_apply(&values[0], (enum script_operator)operand, &values[1]);
    case OP_JUMP:
        frame->address = operand;
        return nullptr;
    case OP_JUMP_UNLESS:
        values = &thread->stack[--thread->height];
        if (values->kind != SCRIPT_BOOLEAN)
            return "type_error: a condition must be True or False";
        frame->address = values->number != 0 ? frame->address : operand;
        return nullptr;
    case OP_CALL:
        return call_function(machine, thread, instruction);
    case OP_RUN:
        *reduce(thread, 0) = script_scalar(SCRIPT_INTEGER, machine->last_id + 1.0);
        return start_thread(machine, instruction->function, thread->id);
    case OP_RETURN:
        leave(machine, thread);
        return nullptr;
    case OP_DISCARD:
        thread->height--;
        return nullptr;
    case OP_JOIN:
    case OP_KILL:
        return join_or_kill(machine, thread, instruction->opcode == OP_KILL);
    case OP_HALT:
        machine->ended = true;
        return nullptr;
    }
    g_assert_not_reached();
}

static bool is_due(const struct machine *machine, const struct script_thread *thread)
{
    return !machine->ended && !thread->ended && thread->wake_cycle <= machine->cycle;
}

static bool run_thread(struct machine *machine, struct script_thread *thread, int *steps_left,
                       struct script_fault *fault)
{
    while (is_due(machine, thread)) {
        struct call_frame *frame = &thread->frames[thread->depth - 1];
        const struct instruction *instruction =
            &g_array_index(frame->function->code, struct instruction, frame->address++);
        // No instruction but a call, which checks for itself, pushes more than one value.
        const char *problem = thread->height == STACK_SIZE ? too_deep
                              : --*steps_left < 0 ? "infinite loop: add a sync() or a sleep()"
                                                  : execute(machine, thread, instruction);
        if (problem)
            return script_fail(fault, instruction->place, "%s", problem);
        if (machine->single_floats && thread->height > 0)
            script_round_to_single(&thread->stack[thread->height - 1]);
    }
    return true;
}

static struct script_thread *next_due(struct machine *machine)
{
    for (guint i = 0; i < machine->threads->len;) {
        struct script_thread *thread = machine->threads->pdata[i];
        if (is_due(machine, thread))
            return thread;
        if (thread->ended)
            g_ptr_array_remove_index(machine->threads, i);
        else
            i++;
    }
    return nullptr;
}

enum machine_status machine_run(struct machine *machine, int64_t cycle, struct script_fault *fault)
{
    machine->cycle = cycle;
    if (machine->last_id == 0) {
        const char *problem = start_thread(machine, machine->script->functions->pdata[0], 0);
        if (problem) {
            script_fail(fault, (struct script_place){1, 1}, "%s", problem);
            return MACHINE_FAILED;
        }
    }
    int steps_left = MAX_STEPS_PER_CYCLE;
    for (struct script_thread *thread = next_due(machine); thread; thread = next_due(machine)) {
        if (!run_thread(machine, thread, &steps_left, fault))
            return MACHINE_FAILED;
    }
    return machine->ended ? MACHINE_ENDED : MACHINE_RUNNING;
}

struct machine *machine_new(struct script *script, void *host, bool single_floats)
{
    struct machine *machine = g_new(struct machine, 1);
    *machine = (struct machine){
        .script = script,
        .host = host,
        .single_floats = single_floats,
        .globals = g_new0(struct script_value, g_hash_table_size(script->globals)),
        .threads = g_ptr_array_new_with_free_func(g_free),
    };
    return machine;
}

void machine_free(struct machine *machine)
{
    if (!machine)
        return;
    script_free(machine->script);
    g_ptr_array_unref(machine->threads);
    g_free(machine->globals);
    g_free(machine);
}

const struct script *machine_script(const struct machine *machine)
{
    return machine->script;
}

int64_t machine_next_cycle(const struct machine *machine)
{
    int64_t next = machine->last_id == 0 ? 0 : SCRIPT_UNTIL_WOKEN;
    for (guint i = 0; i < machine->threads->len; i++) {
        const struct script_thread *thread = machine->threads->pdata[i];
        next = MIN(next, thread->wake_cycle);
    }
    return next;
}

void machine_delay(struct machine *machine, int64_t cycles)
{
    for (guint i = 0; i < machine->threads->len; i++) {
        struct script_thread *thread = machine->threads->pdata[i];
        if (thread->wake_cycle != SCRIPT_UNTIL_WOKEN)
            thread->wake_cycle += cycles;
    }
}

bool machine_has_thread(const struct machine *machine, int id)
{
    return find_thread(machine, id) != nullptr;
}

void machine_wake(struct machine *machine, int id)
{
    struct script_thread *thread = find_thread(machine, id);
    if (thread)
        thread->wake_cycle = 0;
}
