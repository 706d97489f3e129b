/* The `dot` format: a box for each region, stacked in program order under a legend. A node shows
 * its instruction without flags or implicit operands; the whole text is its tooltip. */
#include "lib/ir/remark.h"
#include "lib/mir/dump.h"
#include "lib/passes/dag_report/report.h"
#include "lib/support/escape.h"

#include <ctype.h>

/* Okabe and Ito's colours, which stay distinct to colour-blind readers; the dashes differ too. */
#define DATA_COLOUR "#0072b2"
#define ANTI_COLOUR "#d55e00"
#define OUTPUT_COLOUR "#cc79a7"
#define MEMORY_COLOUR "#009e73"
#define BARRIER_COLOUR "#222222"
#define ARTIFICIAL_COLOUR "#8c8c8c"
#define CRITICAL_FILL "#ffe9a8"

#define LINE_END "<br align=\"left\"/>"

enum {
    MAX_WORD_BYTES = 36,
    MAX_NAME_BYTES = 80,
    MAX_TOOLTIP_BYTES = 2000, /* older releases of Graphviz refuse strings of 16 KB */
    WRAP_COLUMN = 42,
};

static const struct {
    const char *colour, *line;
} edge_styles[] = {
    [DEP_DATA] = {DATA_COLOUR, "solid"},           [DEP_ANTI] = {ANTI_COLOUR, "dashed"},
    [DEP_OUTPUT] = {OUTPUT_COLOUR, "dashed"},      [DEP_MEMORY] = {MEMORY_COLOUR, "solid"},
    [DEP_BARRIER] = {BARRIER_COLOUR, "solid"},     [DEP_ARTIFICIAL] = {ARTIFICIAL_COLOUR, "dotted"},
    [DEP_CLUSTER] = {ARTIFICIAL_COLOUR, "dotted"},
};

/* Graphviz expands sequences such as \N once in a label, and twice in a tooltip. */
#define LABEL_BACKSLASH "\\\\"
#define TOOLTIP_BACKSLASH LABEL_BACKSLASH LABEL_BACKSLASH

/* Cuts `text` to at most `limit` bytes and an ellipsis. */
static void write_text(Buf *out, Str text, size_t limit, const char *backslash)
{
    bool is_cut = text.len > limit;
    if (is_cut) {
        text.len = limit;
        while (text.len && (text.ptr[text.len] & 0xc0) == 0x80)
            text.len--;
    }
    while (str_find(text, STR("\\"))) {
        buf_xml_text(out, str_split(&text, '\\'));
        buf_text(out, backslash);
    }
    buf_xml_text(out, text);
    buf_text(out, is_cut ? "\u2026" : "");
}

/* Functions are written apart from each other, so their place in the file makes names unique. */
static void write_name(const RegionView *view, const char *prefix)
{
    view_print_number(view, prefix, view->graph->fn->loc);
    view_print_number(view, "_", view->number);
}

static void write_node_name(const RegionView *view, uint32_t node)
{
    write_name(view, "n");
    buf_char(view->out, '_');
    view_print_node(view, node);
}

/* Turns $vgpr4_vgpr5_vgpr6_vgpr7 into $vgpr4..7. */
static void shorten_tuple(Buf *name)
{
    const char *first_end = memchr(name->data, '_', name->len);
    const char *end = name->data + name->len, *last_number = end;
    if (!first_end || !isdigit((unsigned char)first_end[-1]) ||
        memrchr(name->data, '_', name->len) == first_end)
        return;
    while (isdigit((unsigned char)last_number[-1]))
        last_number--;
    if (last_number == end)
        return;
    name->len = (size_t)(first_end - name->data);
    buf_text(name, "..");
    for (; last_number != end; last_number++)
        name->data[name->len++] = *last_number;
}

static Str operand_text(RegionView *view, const Operand *op)
{
    Buf *text = &view->text;
    text->len = 0;
    if (operand_is_reg(op) && !op->reg)
        return STR("_"); /* MIR's short spelling of $noreg */
    if (operand_is_reg(op) && !op->subreg)
        print_reg(text, view->graph->fn, op->reg);
    else
        dump_operand(text, op, (Type){});
    if (operand_is_phys_reg(op) && !op->subreg)
        shorten_tuple(text);
    return buf_view(text);
}

/* Returns the column after it, having first broken the line if it would pass the limit. */
static size_t write_word(RegionView *view, size_t column, const char *separator, Str word)
{
    buf_text(view->out, separator);
    column += strlen(separator);
    if (column && column + word.len > WRAP_COLUMN) {
        buf_text(view->out, LINE_END "\u2003");
        column = 2;
    }
    write_text(view->out, word, MAX_WORD_BYTES, LABEL_BACKSLASH);
    return column + word.len;
}

static void write_short_instr(RegionView *view, const Instr *instr)
{
    size_t column = 0;
    uint32_t at = 0;
    for (; at < instr->num_ops && instr->ops[at].is_def && !instr->ops[at].is_implicit; at++)
        column = write_word(view, column, at ? ", " : "", operand_text(view, &instr->ops[at]));
    column = write_word(view, column, at ? " = " : "", instr->desc->name);
    for (const char *separator = " "; at < instr->num_ops; at++) {
        if (instr->ops[at].is_implicit)
            continue;
        column = write_word(view, column, separator, operand_text(view, &instr->ops[at]));
        separator = ", ";
    }
    buf_text(view->out, LINE_END);
}

static void write_node(RegionView *view, uint32_t number)
{
    const DepNode *node = &view->graph->nodes[number];
    bool is_exit = number == view->graph->num_nodes;
    buf_text(view->out, "    ");
    write_node_name(view, number);
    buf_text(view->out, " [label=<");
    FOR_EACH_IN_BUNDLE(instr, node->instr)
        write_short_instr(view, instr);
    buf_text(view->out, node->instr ? "" : "end of block<br/>");
    buf_text(view->out, " <font point-size=\"9\" color=\"#555555\">");
    view_print_node(view, number);
    if (node->instr)
        view_print_number(view, " \u00b7 line ", instr_line(node->instr));
    view_print_number(view, " \u00b7 cycle ", node->depth);
    if (!is_exit)
        view_print_number(view, " +", node->latency);
    buf_text(view->out, "</font>>");
    if (node->instr) {
        buf_text(view->out, ", tooltip=\"");
        write_text(view->out, view_instr_text(view, node->instr), MAX_TOOLTIP_BYTES,
                   TOOLTIP_BACKSLASH);
        buf_char(view->out, '"');
    }
    if (view_is_on_path(view, number))
        buf_text(view->out, ", fillcolor=\"" CRITICAL_FILL
                            "\", color=\"#222222\", penwidth=2, group=critical");
    buf_text(view->out, is_exit ? ", style=\"filled,dashed\"];\n" : "];\n");
}

static bool is_critical(const RegionView *view, uint32_t from, const DepEdge *edge)
{
    const DepEdge *step = view->path_edges.data[edge->node];
    return step && step->node == from && step->kind == edge->kind && step->reg == edge->reg;
}

static void write_edge(RegionView *view, uint32_t from, const DepEdge *edge)
{
    Buf *out = view->out;
    buf_text(out, "    ");
    write_node_name(view, from);
    buf_text(out, " -> ");
    write_node_name(view, edge->node);
    buf_text(out, " [class=");
    buf_str(out, dep_kind_name(edge->kind));
    buf_text(out, ", style=");
    buf_text(out, edge_styles[edge->kind].line);
    buf_text(out, ", color=\"");
    buf_text(out, edge_styles[edge->kind].colour);
    buf_text(out, "\", fontcolor=\"");
    buf_text(out, edge_styles[edge->kind].colour);
    buf_text(out, "\", label=\" ");
    if (edge->reg) {
        Operand reg = use_operand(edge->reg, 0);
        write_text(out, operand_text(view, &reg), MAX_WORD_BYTES, LABEL_BACKSLASH);
        buf_char(out, ' ');
    }
    view_print_number(view, "+", edge->latency);
    buf_text(out, is_critical(view, from, edge) ? " \", penwidth=3.5, weight=20];\n" : " \"];\n");
}

static void write_edges(RegionView *view)
{
    const DepGraph *graph = view->graph;
    bool hides = !view->options->dag_all_edges;
    if (hides)
        implied_edges_find(&view->implied, graph);
    for (uint32_t from = 0; from < graph->num_nodes; from++) {
        const DepEdgeVec *edges = &graph->nodes[from].succs;
        for (uint32_t at = 0; at < edges->len; at++)
            if (!hides || !edge_is_implied(&view->implied, from, at) ||
                is_critical(view, from, &edges->data[at]))
                write_edge(view, from, &edges->data[at]);
    }
}

typedef struct {
    uint32_t top, bottom, rows;
} Chain;

/* The path with the most edges, whose ends Graphviz will put in the first and the last row. */
static Chain tallest_chain(const DepGraph *graph)
{
    ArenaMark mark = arena_mark(graph->fn->arena);
    Chain *ending_at = ARENA_ARRAY(graph->fn->arena, Chain, graph->num_nodes + 1), tallest = {};
    for (uint32_t node = 0; node <= graph->num_nodes; node++) {
        Chain *chain = &ending_at[node];
        *chain = (Chain){node, node, 1};
        VEC_FOR_EACH(edge, &graph->nodes[node].preds)
            if (ending_at[edge->node].rows >= chain->rows)
                *chain = (Chain){ending_at[edge->node].top, node, ending_at[edge->node].rows + 1};
        if (chain->rows > tallest.rows)
            tallest = *chain;
    }
    arena_rewind(graph->fn->arena, mark);
    return tallest;
}

/* Invisible edges hang each region below the last. Since a function does not know its neighbours,
 * every part of the file ends with the first half of such an edge, and the next one completes it.
 */
static void write_region(RegionView *view)
{
    const DepGraph *graph = view->graph;
    view_analyse(view);
    Chain chain = tallest_chain(graph);
    write_node_name(view, chain.top);
    buf_text(view->out, " [style=invis, weight=5];\n");
    write_name(view, "  subgraph cluster_");
    buf_text(view->out, " {\n    label=<<b>");
    write_text(view->out, graph->fn->name, MAX_NAME_BYTES, LABEL_BACKSLASH);
    buf_text(view->out, " </b> ");
    view_print_summary(view);
    buf_text(view->out, ">;\n");
    for (uint32_t node = 0; node < graph->num_nodes; node++)
        write_node(view, node);
    if (dep_graph_exit(graph)->preds.len)
        write_node(view, graph->num_nodes);
    write_edges(view);
    buf_text(view->out, "  }\n  ");
    write_node_name(view, chain.bottom);
    buf_text(view->out, " -> ");
}

#define LEGEND_ENTRY(colour, line, name)                                                           \
    "    <td><font color=\"" colour "\"><b>" line "</b> " name "</font></td>\n"
#define SOLID "\u2014\u2014"
#define DASHED "- - -"

// clang-format off
static const char prologue[] =
    "digraph dependences {\n"
    "  graph [fontname=\"Helvetica\", fontsize=13, labeljust=l, color=\"#bbbbbb\", style=rounded,\n"
    "         bgcolor=white, nodesep=0.2, ranksep=0.28, mclimit=4];\n"
    "  node [shape=box, style=\"filled,rounded\", fillcolor=\"#f6f6f6\", color=\"#999999\",\n"
    "        fontname=\"Helvetica\", fontsize=11, margin=\"0.09,0.05\", height=0.3];\n"
    "  edge [fontname=\"Helvetica\", fontsize=10, arrowsize=0.7, penwidth=1.2];\n"
    "  legend [shape=plain, style=solid, label=<<table border=\"0\" cellspacing=\"7\"><tr>\n"
    LEGEND_ENTRY(DATA_COLOUR, SOLID, "data")
    LEGEND_ENTRY(ANTI_COLOUR, DASHED, "anti")
    LEGEND_ENTRY(OUTPUT_COLOUR, DASHED, "output")
    LEGEND_ENTRY(MEMORY_COLOUR, SOLID, "memory")
    LEGEND_ENTRY(BARRIER_COLOUR, SOLID, "barrier")
    LEGEND_ENTRY(ARTIFICIAL_COLOUR, "\u00b7 \u00b7 \u00b7", "artificial")
    "    <td bgcolor=\"" CRITICAL_FILL "\" border=\"2\" style=\"rounded\" cellpadding=\"4\">"
    "critical path</td>\n"
    "    <td>+N: latency</td><td>cycle: earliest start</td>\n"
    "  </tr></table>>];\n"
    "  legend -> ";
// clang-format on

const ReportFormat dag_dot_format = {
    .prologue = prologue,
    .epilogue = "end [style=invis];\n  end [style=invis, shape=point, height=0];\n}\n",
    .separator = "",
    .region = write_region,
    .function_end = "",
};
