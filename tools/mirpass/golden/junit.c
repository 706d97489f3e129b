/* The JUnit XML report that CI systems read. */
#include "tools/mirpass/golden/cases.h"

#include "lib/support/escape.h"

static void print_case(Buf *out, const GoldenCase *test)
{
    buf_text(out, "    <testcase classname=\"mirpass.golden\" name=\"");
    buf_xml_text(out, test->input);
    buf_printf(out, "\" time=\"%.6f\"", test->seconds);
    if (test->verdict == CASE_MATCHES || test->verdict == CASE_UPDATED) {
        buf_text(out, "/>\n");
        return;
    }
    const char *element = test->verdict == CASE_ERROR ? "error" : "failure";
    buf_printf(out, ">\n      <%s message=\"%s\">", element,
               test->verdict == CASE_ERROR     ? "the run failed"
               : test->verdict == CASE_DIFFERS ? "the output differs from the golden file"
                                               : "the golden file is missing");
    buf_xml_text(out, buf_view(&test->messages));
    buf_xml_text(out, buf_view(&test->diff));
    buf_printf(out, "</%s>\n    </testcase>\n", element);
}

void print_junit(Buf *out, const GoldenCases *cases)
{
    uint32_t failures = 0, errors = 0;
    double seconds = 0;
    VEC_FOR_EACH(test, cases) {
        failures += test->verdict == CASE_DIFFERS || test->verdict == CASE_LACKS_GOLDEN;
        errors += test->verdict == CASE_ERROR;
        seconds += test->seconds;
    }
    buf_printf(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite "
               "name=\"mirpass\" tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.6f\">\n",
               cases->len, failures, errors, seconds);
    VEC_FOR_EACH(test, cases)
        print_case(out, test);
    buf_text(out, "  </testsuite>\n</testsuites>\n");
}
