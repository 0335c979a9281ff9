#include "base/words.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char *skip_blanks(const char *text, bool has_comments) {
    while (isspace((unsigned char)*text) || (has_comments && *text == '#'))
        text += *text == '#' ? strcspn(text, "\n") : 1;
    return text;
}

bool split_words(Words *words, const char *text, bool has_comments) {
    while (*(text = skip_blanks(text, has_comments))) {
        TEXT_SCOPE(word);
        char quote = '\0';
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '\'' || *text == '"'))
                quote = *text;
            else
                text_append_char(&word, *text);
        }
        if (quote) return false;
        VECTOR_PUSH(words, text_take(&word));
    }
    return true;
}

void words_free(Words *words) {
    VECTOR_FOR_EACH(words, word) free((char *)*word);
    VECTOR_FREE(words);
}
