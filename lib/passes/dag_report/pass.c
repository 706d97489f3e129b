/* post-ra-dag: writes the dependence graph of every region, and changes nothing. */
#include "lib/passes/dag_report/report.h"
#include "lib/support/process.h"

#include <errno.h>

static const ReportFormat *const formats[] = {
    [DAG_TEXT] = &dag_text_format, [DAG_EDGES] = &dag_edges_format, [DAG_JSON] = &dag_json_format,
    [DAG_DOT] = &dag_dot_format,   [DAG_SVG] = &dag_dot_format,
};

static void report_region(RegionView *view, Region region)
{
    if (region.first == region.end)
        return;
    const ReportFormat *format = formats[view->options->dag_format];
    bool hides_implied = format == &dag_dot_format && !view->options->dag_all_edges;
    dep_graph_build(view->graph, region, hides_implied ? ESSENTIAL_EDGES : ALL_EDGES);
    if (!view->graph->num_nodes)
        return;
    format->region(view);
    view->number++;
}

static PassResult report_function(const PassRun *run)
{
    const ReportFormat *format = formats[run->options->dag_format];
    RegionView view = {
        .out = run->report, .options = run->options, .graph = dep_graph_create(run->fn)};
    buf_text(view.out, format->separator);
    if (format->open_function)
        format->open_function(&view);
    FOR_EACH_BLOCK(block, run->fn) {
        Instr *first = block->first;
        FOR_EACH_BUNDLE(instr, block) {
            if (instr_ends_region(instr)) {
                report_region(&view, (Region){block, first, instr});
                first = bundle_next(instr);
            }
        }
        report_region(&view, (Region){block, first, nullptr});
    }
    buf_text(view.out, format->function_end);
    buf_free(&view.text);
    return PASS_UNCHANGED;
}

static bool render_svg(Str dot, Buf *out, Diag *diag)
{
    static const char *const command[] = {"dot", "-Tsvg", nullptr};
    int status = process_run(command, &dot, 1, out);
    if (status < 0 && errno == ENOENT)
        return diag_error(diag, NO_LOC,
                          "-dag-format=svg needs Graphviz's 'dot', which is not on the PATH; "
                          "install Graphviz, or use -dag-format=dot");
    if (status < 0)
        return diag_error(diag, NO_LOC, "cannot run Graphviz's 'dot': %s", strerror(errno));
    return !status ||
           diag_error(diag, NO_LOC,
                      "Graphviz's 'dot' failed; -dag-format=dot shows what it was given");
}

static bool finish_report(const PassOptions *options, Arena *arena, StrVec *pieces, Diag *diag)
{
    const ReportFormat *format = formats[options->dag_format];
    VEC_FOR_EACH(piece, pieces)
        if (str_consume(piece, str_of(format->separator)))
            break;
    VEC_INSERT(arena, pieces, 0, str_of(format->prologue));
    VEC_PUSH(arena, pieces, str_of(format->epilogue));
    if (options->dag_format != DAG_SVG)
        return true;
    Buf dot = {}, svg = {};
    buf_join(&dot, *pieces);
    bool is_drawn = render_svg(buf_view(&dot), &svg, diag);
    pieces->data[0] = str_copy(arena, buf_view(&svg));
    pieces->len = 1;
    buf_free(&dot);
    buf_free(&svg);
    return is_drawn;
}

const Pass post_ra_dag_pass = {
    .name = "post-ra-dag",
    .title = "Print post-RA dependence graphs",
    .summary = "Writes dependence graphs as text, JSON or a picture",
    .keeps_analyses = ANALYSES_ALL,
    .run = report_function,
    .finish_report = finish_report,
};
