#include "lib/support/escape.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

size_t utf8_decode(Str text, uint32_t *decoded)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = text.len ? (uint8_t)text.ptr[0] : 0xff;
    *decoded = lead;
    if (lead < 0x80)
        return 1;
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead >= 0xf8 || length > text.len)
        return 0;
    uint32_t code = lead & 0x7fU >> length;
    for (size_t at = 1; at < length; at++) {
        if ((text.ptr[at] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text.ptr[at] & 0x3fU);
    }
    *decoded = code;
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

bool str_is_utf8(Str text)
{
    uint32_t code;
    for (size_t length; (length = utf8_decode(text, &code));)
        text = str_drop(text, length);
    return !text.len;
}

/* Removes one character from the front of `*text`. */
static Str take_char(Str *text)
{
    uint32_t code;
    size_t length = utf8_decode(*text, &code);
    Str taken = length ? (Str){text->ptr, length} : STR(REPLACEMENT_CHARACTER);
    *text = str_drop(*text, MAX(length, 1));
    return taken;
}

/* Copies the characters at the front of `*text` that neither format escapes. False at its end. */
static bool copy_plain(Buf *buf, Str *text)
{
    static const bool is_special[UINT8_MAX + 1] = {
        ['"'] = true, ['&'] = true, ['\''] = true, ['<'] = true, ['>'] = true, ['\\'] = true,
    };
    size_t len = 0;
    while (len < text->len && (int8_t)text->ptr[len] >= ' ' && !is_special[(uint8_t)text->ptr[len]])
        len++;
    buf_str(buf, (Str){text->ptr, len});
    *text = str_drop(*text, len);
    return text->len;
}

void buf_json_string(Buf *buf, Str text)
{
    buf_char(buf, '"');
    while (copy_plain(buf, &text)) {
        uint8_t c = (uint8_t)text.ptr[0];
        if (c >= 0x80) {
            buf_str(buf, take_char(&text));
            continue;
        }
        if (c == '"' || c == '\\' || c < ' ')
            buf_char(buf, '\\');
        if (c == '\n') {
            buf_char(buf, 'n');
        } else if (c < ' ') {
            buf_char(buf, 'u');
            buf_hex(buf, c, 4, false);
        } else {
            buf_char(buf, (char)c);
        }
        text = str_drop(text, 1);
    }
    buf_char(buf, '"');
}

void buf_xml_text(Buf *buf, Str text)
{
    static const char *const entities[0x80] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;",
    };
    while (copy_plain(buf, &text)) {
        Str next = take_char(&text);
        uint8_t c = (uint8_t)next.ptr[0];
        if (c < COUNT_OF(entities) && entities[c])
            buf_text(buf, entities[c]);
        else if ((c < ' ' && c != '\n' && c != '\t') || str_is(next, "\xef\xbf\xbe") ||
                 str_is(next, "\xef\xbf\xbf"))
            buf_text(buf, REPLACEMENT_CHARACTER);
        else
            buf_str(buf, next);
    }
}
