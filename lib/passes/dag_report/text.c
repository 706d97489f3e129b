/* The two plain formats: `text` for people, and `edges`, a line for each edge, for diff. */
#include "lib/ir/remark.h"
#include "lib/passes/dag_report/report.h"

static void open_function(RegionView *view)
{
    buf_text(view->out, "function ");
    buf_str(view->out, view->graph->fn->name);
    buf_char(view->out, '\n');
}

static void list_edges(RegionView *view)
{
    const DepGraph *graph = view->graph;
    view_sort_preds(view);
    view_print_number(view, "region bb.", graph->region.block->number);
    view_print_number(view, " nodes ", graph->num_nodes);
    buf_char(view->out, '\n');
    for (uint32_t node = 0; node <= graph->num_nodes; node++) {
        VEC_FOR_EACH(edge, &graph->nodes[node].preds) {
            view_print_number(view, "  ", edge->node);
            buf_text(view->out, " -> ");
            view_print_node(view, node);
            view_print_edge(view, edge);
        }
    }
}

static void describe_edges(const RegionView *view, const char *heading, const DepEdgeVec *edges)
{
    VEC_FOR_EACH(edge, edges) {
        buf_text(view->out, heading);
        view_print_node(view, edge->node);
        view_print_edge(view, edge);
    }
}

static void describe_instr(RegionView *view, const Instr *instr)
{
    Str rest = view_instr_text(view, instr);
    buf_str(view->out, str_split(&rest, '\n'));
    while (rest.len) {
        buf_text(view->out, "\n       ");
        buf_str(view->out, str_split(&rest, '\n'));
    }
    view_print_number(view, "\n     line ", instr_line(instr));
    buf_text(view->out, ", ");
}

static void describe_node(RegionView *view, uint32_t number)
{
    const DepNode *node = &view->graph->nodes[number];
    buf_text(view->out, view_is_on_path(view, number) ? "* " : "  ");
    view_print_node(view, number);
    buf_text(view->out, ": ");
    if (node->instr)
        describe_instr(view, node->instr);
    else
        buf_text(view->out, "end of block\n     ");
    view_print_number(view, "latency ", node->latency);
    view_print_number(view, ", depth ", node->depth);
    view_print_number(view, ", height ", node->height);
    buf_char(view->out, '\n');
    describe_edges(view, "     pred ", &node->preds);
    describe_edges(view, "     succ ", &node->succs);
}

static void describe_region(RegionView *view)
{
    view_analyse(view);
    buf_text(view->out, "\nregion ");
    view_print_summary(view);
    buf_char(view->out, '\n');
    for (uint32_t node = 0; node <= view->graph->num_nodes; node++)
        describe_node(view, node);
    buf_text(view->out, "critical path (*):");
    VEC_FOR_EACH(node, &view->path) {
        buf_text(view->out, node == view->path.data ? " " : " -> ");
        view_print_node(view, *node);
    }
    buf_char(view->out, '\n');
}

const ReportFormat dag_edges_format = {"", "", "", open_function, list_edges, ""};
const ReportFormat dag_text_format = {"", "", "\n", open_function, describe_region, ""};
