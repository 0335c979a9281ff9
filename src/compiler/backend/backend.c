#include "compiler/backend/backend.h"

#include "compiler/backend/allocator.h"
#include "compiler/backend/sites.h"

// Emits an instruction between the two steps of its inputs' deaths. Returns how many of the block's deaths remain.
static uint32_t emit_instruction(Generator *generator, Instruction *instruction, const LastUse *deaths,
                                 uint32_t count) {
    Position position = generator->position = lifetime_of(generator, instruction)->definition;
    for (uint32_t index = count; index > 0 && deaths[index - 1].position == position; index--)
        lifetime_of(generator, deaths[index - 1].value)->is_dying = true;

    generator->pinned = 0;
    machine_emit(generator, instruction);
    if (instruction->next) store_if_likely_needed(generator, instruction);

    for (; count > 0 && deaths[count - 1].position <= position + 1; count--)
        release_value(generator, deaths[count - 1].value);
    return count;
}

static void emit_block(Generator *generator, Block *block) {
    const BlockPlan *plan = plan_of(generator, block);
    begin_block(generator, block);
    machine_begin_block(generator, block);
    uint32_t deaths = plan->death_count;
    FOR_EACH_INSTRUCTION(block, instruction) {
        if (!is_folded(generator, instruction)) deaths = emit_instruction(generator, instruction, plan->deaths, deaths);
    }
}

static void analyze(Generator *generator) {
    Graph *graph = generator->graph;
    generator->plans = ARENA_ARRAY(generator->arena, BlockPlan, graph->block_count);
    generator->lifetimes = ARENA_ARRAY(generator->arena, Lifetime, graph->instruction_count);
    lay_out_blocks(generator);
    analyze_liveness(generator);
    if (generator->compilation->level == CODE_LEVEL_FULL) share_phi_slots(generator);
    generator->stored = bitset_new(generator->arena, graph->instruction_count + 1);
    generator->planned = bitset_new(generator->arena, generator->global_count);
}

bool generate_code(Compilation *compilation) {
    Arena *arena = compilation->arena;
    Graph *graph = &compilation->graph;
    Generator generator = {.compilation = compilation,
                           .graph = graph,
                           .arena = arena,
                           .numbered.arena = arena,
                           .slots.arena = arena,
                           .moves.arena = arena,
                           .sites = {{.arena = arena}, {.arena = arena}},
                           .virtual_objects.arena = arena};
    analyze(&generator);

    generator.site_writer = site_writer_new(arena, generator.site_count);
    machine_begin(&generator);
    FOR_EACH_BLOCK(graph, block) plan_of(&generator, block)->label = new_label(&generator.assembler);
    for (uint32_t order = 0; order < graph->block_count; order++) emit_block(&generator, generator.order[order]);

    CodeImage *image = &compilation->image;
    image->method = compilation->method;
    image->level = compilation->level;
    image->osr_bci = compilation->osr_bci;
    if (!machine_finish(&generator, image)) {
        compilation->bailout = BAILOUT_BACK_END;
        return false;
    }
    finish_sites(&generator);
    return true;
}
