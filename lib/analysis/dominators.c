/* Dominators by the semi-NCA method: find each block's semidominator over a depth-first tree, then
 * climb from its parent to the nearest ancestor that is no deeper. Blocks are known here by their
 * depth-first number, from 1, so that 0 can mean "none". */
#include "lib/analysis/dominators.h"

typedef struct {
    Block *block;
    uint32_t parent, next_succ;
    uint32_t semi;
    uint32_t link, best; /* a compressed path towards the root, and its lowest semidominator */
    uint32_t dominator, size;
} Vertex;

typedef struct {
    Vertex *vertices;
    uint32_t *number_of; /* by block number */
    uint32_t *path;
    uint32_t count;
} Search;

static uint32_t discover(Search *search, Block *block, uint32_t parent)
{
    uint32_t number = search->number_of[block->number] = ++search->count;
    search->vertices[number] = (Vertex){.block = block,
                                        .parent = parent,
                                        .semi = number,
                                        .link = parent,
                                        .best = number,
                                        .size = 1};
    return number;
}

static void number_depth_first(Search *search, Block *entry)
{
    for (uint32_t at = discover(search, entry, 0); at;) {
        Vertex *vertex = &search->vertices[at];
        if (vertex->next_succ == vertex->block->succs.len) {
            at = vertex->parent;
            continue;
        }
        Block *succ = vertex->block->succs.data[vertex->next_succ++];
        if (!search->number_of[succ->number])
            at = discover(search, succ, at);
    }
}

/* The lowest semidominator among `from` and its ancestors that are numbered above `limit`. */
static uint32_t lowest_semi(Search *search, uint32_t from, uint32_t limit)
{
    Vertex *vertices = search->vertices;
    uint32_t depth = 0;
    for (uint32_t at = from; vertices[at].link > limit; at = vertices[at].link)
        search->path[depth++] = at;
    while (depth) {
        Vertex *vertex = &vertices[search->path[--depth]];
        vertex->best = MIN(vertex->best, vertices[vertex->link].best);
        vertex->link = vertices[vertex->link].link;
    }
    return vertices[from].best;
}

static void find_dominators(Search *search)
{
    Vertex *vertices = search->vertices;
    for (uint32_t at = search->count; at > 1; at--) {
        Vertex *vertex = &vertices[at];
        VEC_FOR_EACH(pred, &vertex->block->preds) {
            uint32_t from = search->number_of[(*pred)->number];
            uint32_t semi = from > at ? lowest_semi(search, from, at) : from;
            if (from)
                vertex->semi = MIN(vertex->semi, semi);
        }
        vertex->best = vertex->semi;
    }
    for (uint32_t at = 2; at <= search->count; at++) {
        uint32_t above = vertices[at].parent;
        while (above > vertices[at].semi)
            above = vertices[above].dominator;
        vertices[at].dominator = above;
    }
}

/* A dominator has a lower number than its children, so two sweeps size and place every subtree. */
static void lay_out_tree(const Search *search, Dominators *doms)
{
    Vertex *vertices = search->vertices;
    for (uint32_t at = search->count; at > 1; at--)
        vertices[vertices[at].dominator].size += vertices[at].size;
    uint32_t *next_free = search->path;
    next_free[0] = 0;
    for (uint32_t at = 1; at <= search->count; at++) {
        const Vertex *vertex = &vertices[at];
        uint32_t first = next_free[vertex->dominator];
        next_free[vertex->dominator] += vertex->size;
        next_free[at] = first + 1;
        doms->nodes[vertex->block->number] =
            (DomNode){vertices[vertex->dominator].block, first, first + vertex->size};
        doms->order.data[first] = vertex->block;
    }
    doms->order.len = search->count;
}

const Dominators *dominators_of(Func *fn)
{
    if (fn->analyses.dominators)
        return fn->analyses.dominators;
    uint32_t num_blocks = fn->blocks.len;
    Dominators *doms = fn->analyses.dominators = ARENA_NEW(fn->arena, Dominators);
    doms->nodes = ARENA_ARRAY(fn->arena, DomNode, num_blocks);
    if (!num_blocks)
        return doms;
    VEC_RESERVE(fn->arena, &doms->order, num_blocks);

    ArenaMark mark = arena_mark(fn->arena);
    Search search = {.vertices = ARENA_ARRAY(fn->arena, Vertex, num_blocks + 1),
                     .number_of = ARENA_ARRAY(fn->arena, uint32_t, num_blocks),
                     .path = ARENA_ARRAY(fn->arena, uint32_t, num_blocks + 1)};
    number_depth_first(&search, fn->blocks.data[0]);
    find_dominators(&search);
    lay_out_tree(&search, doms);
    arena_rewind(fn->arena, mark);
    return doms;
}
