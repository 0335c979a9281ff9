// loop.inc: defines the function LOOP for references that are NARROW or not. A function that takes the addresses of its
// labels cannot be inlined, so it has to be included instead.

static bool LOOP(Thread *thread, Step step, Value *result) {
    static const void *const handlers[] = {INSTRUCTIONS(AS_ADDRESS) FUSIONS(AS_TRIPLE_ADDRESS, AS_PAIR_ADDRESS)};
    static const void *observing[INSTRUCTION_COUNT];
    const void *const *table = handlers;
    Machine machine = {.thread = thread, .narrow = NARROW};
    Exit exit;
    goto take_step;

    INSTRUCTIONS(AS_CODE)
    FUSIONS(AS_TRIPLE_CODE, AS_PAIR_CODE)

slow_path:
    machine_save(&machine);
    step = execute_slowly(machine.thread);
    goto take_step;

slow_call:
    machine_save(&machine);
    step = call_slowly(machine.thread, machine.callee, machine.continuation);
    goto take_step;

slow_loop:
    machine_save(&machine);
    step = loop_slowly(machine.thread);
    goto take_step;

observed:
    machine_save(&machine);
    step = observe_instruction(machine.thread);
    goto take_step;

attention:
    machine_save(&machine);
    step = resume_at(machine.pc);
    goto take_step;

thrown:
    step = unwind(machine.thread);
    goto take_step;

to_compiled:
    exit = transfer_return(machine.thread, machine.sp, (Value){.bits = machine.top});
    step = handle_exit(machine.thread, &exit);
    goto take_step;

to_c:
    result->bits = machine.top;
    return true;

take_step:
    while (step.kind > STEP_EXECUTE) {
        if (step.kind == STEP_FAIL) return false;
        if (step.kind == STEP_CALL_COMPILED)
            exit = transfer_call(machine.thread, step.stack_pointer, step.target, step.method);
        else
            exit = transfer_jump(machine.thread, step.stack_pointer, step.target, step.method, step.value);
        step = handle_exit(machine.thread, &exit);
    }
    machine_resume(&machine, step.target);
    table = table_for(machine.thread, handlers, observing);
    if (UNLIKELY(step.kind == STEP_EXECUTE)) goto *handlers[step.value.i];
    DISPATCH();
}

#undef LOOP
#undef NARROW
