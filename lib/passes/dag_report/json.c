/* The `json` format: one document, with a line for each node and each edge. */
#include "lib/ir/remark.h"
#include "lib/mir/body/print.h"
#include "lib/passes/dag_report/report.h"
#include "lib/support/escape.h"

static void open_function(RegionView *view)
{
    buf_text(view->out, "\n {\"name\": ");
    buf_json_string(view->out, view->graph->fn->name);
    buf_text(view->out, ", \"regions\": [");
}

static void write_node(RegionView *view, uint32_t number)
{
    const DepNode *node = &view->graph->nodes[number];
    view_print_number(view, number ? ",\n    {\"id\": " : "\n    {\"id\": ", number);
    if (node->instr) {
        view_print_number(view, ", \"line\": ", instr_line(node->instr));
        buf_text(view->out, ", \"text\": ");
        buf_json_string(view->out, view_instr_text(view, node->instr));
    } else {
        buf_text(view->out, ", \"line\": null, \"text\": null");
    }
    view_print_number(view, ", \"latency\": ", node->latency);
    view_print_number(view, ", \"depth\": ", node->depth);
    view_print_number(view, ", \"height\": ", node->height);
    buf_char(view->out, '}');
}

static void write_edge(RegionView *view, const DepEdge *edge, uint32_t to)
{
    view_print_number(view, "\n    {\"from\": ", edge->node);
    view_print_number(view, ", \"to\": ", to);
    buf_text(view->out, ", \"kind\": \"");
    buf_str(view->out, dep_kind_name(edge->kind));
    buf_text(view->out, "\", \"register\": ");
    if (edge->reg) {
        view->text.len = 0;
        print_reg(&view->text, view->graph->fn, edge->reg);
        buf_json_string(view->out, buf_view(&view->text));
    } else {
        buf_text(view->out, "null");
    }
    view_print_number(view, ", \"latency\": ", edge->latency);
    buf_char(view->out, '}');
}

static void write_region(RegionView *view)
{
    const DepGraph *graph = view->graph;
    view_analyse(view);
    buf_text(view->out, view->number ? "," : "");
    view_print_number(view, "\n  {\"block\": ", graph->region.block->number);
    view_print_number(view, ", \"exit\": ", graph->num_nodes);
    view_print_number(view, ", \"cycles\": ", view->path_cycles);
    buf_text(view->out, ", \"critical_path\": [");
    VEC_FOR_EACH(node, &view->path)
        view_print_number(view, node == view->path.data ? "" : ", ", *node);

    buf_text(view->out, "],\n   \"nodes\": [");
    for (uint32_t node = 0; node <= graph->num_nodes; node++)
        write_node(view, node);

    buf_text(view->out, "],\n   \"edges\": [");
    const char *separator = "";
    for (uint32_t node = 0; node <= graph->num_nodes; node++) {
        VEC_FOR_EACH(edge, &graph->nodes[node].preds) {
            buf_text(view->out, separator);
            write_edge(view, edge, node);
            separator = ",";
        }
    }
    buf_text(view->out, "]}");
}

const ReportFormat dag_json_format = {
    .prologue = "{\"functions\": [",
    .epilogue = "]}\n",
    .separator = ",",
    .open_function = open_function,
    .region = write_region,
    .function_end = "]}",
};
