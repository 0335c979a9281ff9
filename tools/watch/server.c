#include "watch/server.h"

#include "attach.h"
#include "page.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

enum { BACKLOG = 16, IDLE_SECONDS = 30 };

#define VIEW_PATH "/view/"
#define PLAIN_TEXT "text/plain; charset=utf-8"

typedef struct MHD_Connection Connection;

static enum MHD_Result respond(Connection *connection, unsigned status, const char *type, const char *body) {
    struct MHD_Response *response = MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
    if (!response) return MHD_NO;
    const char *const headers[][2] = {{"Content-Type", type},
                                      {"Cache-Control", "no-store"},
                                      {"Referrer-Policy", "no-referrer"},
                                      {"X-Content-Type-Options", "nosniff"},
                                      {"X-Frame-Options", "DENY"}};
    for (size_t index = 0; index < COUNT_OF(headers); index++)
        MHD_add_response_header(response, headers[index][0], headers[index][1]);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

// With any port, since a tunnel may have another at its near end.
static bool is_loopback_host(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t index = 0; host && index < COUNT_OF(names); index++) {
        if (strncasecmp(host, names[index], strlen(names[index])) != 0) continue;
        const char *rest = host + strlen(names[index]);
        return !*rest || (*rest == ':' && !rest[1 + strspn(rest + 1, "0123456789")]);
    }
    return false;
}

// Takes the same time wherever the two differ.
static bool is_token(const Server *server, const char *text) {
    if (!text || strlen(text) != strlen(server->token)) return false;
    int difference = 0;
    for (size_t index = 0; text[index]; index++) difference |= text[index] ^ server->token[index];
    return !difference;
}

static enum MHD_Result serve_view(const Server *server, Connection *connection, const char *view) {
    const char *argument = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "of");
    TEXT_SCOPE(reply);
    if (!attach_request(server->pid, &reply, "watch", (const char *[]){view, argument, NULL}))
        return respond(connection, MHD_HTTP_NOT_FOUND, PLAIN_TEXT, text_string(&reply));
    return respond(connection, MHD_HTTP_OK, "application/json", text_string(&reply));
}

static enum MHD_Result serve_page(const Server *server, Connection *connection) {
    TEXT_SCOPE(html);
    json_t *data = json_pack("{s:s}", "token", server->token);
    page_render(&html, PAGE_watch, data);
    json_decref(data);
    return respond(connection, MHD_HTTP_OK, "text/html; charset=utf-8", text_string(&html));
}

static enum MHD_Result serve(void *server, Connection *connection, const char *path, const char *method,
                             UNUSED const char *version, UNUSED const char *upload,
                             UNUSED size_t *upload_size,  // NOLINT(readability-non-const-parameter)
                             UNUSED void **state) {
    if (!is_loopback_host(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST)))
        return respond(connection, MHD_HTTP_FORBIDDEN, PLAIN_TEXT,
                       "The Host header must name 127.0.0.1 or localhost.\n");
    if (!is_token(server, MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token")))
        return respond(connection, MHD_HTTP_FORBIDDEN, PLAIN_TEXT,
                       "The token is missing or wrong. Open the whole address that `cezve watch` printed.\n");
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0)
        return respond(connection, MHD_HTTP_NOT_IMPLEMENTED, PLAIN_TEXT, "Only GET is served.\n");
    if (!strncmp(path, VIEW_PATH, strlen(VIEW_PATH))) return serve_view(server, connection, path + strlen(VIEW_PATH));
    if (!strcmp(path, "/")) return serve_page(server, connection);
    return respond(connection, MHD_HTTP_NOT_FOUND, PLAIN_TEXT, "There is no such page.\n");
}

bool server_open(Server *server, uint16_t port) {
    uint8_t secret[TOKEN_BYTES];
    CHECK(getrandom(secret, sizeof secret, 0) == sizeof secret);
    for (size_t index = 0; index < sizeof secret; index++)
        snprintf(server->token + 2 * index, 3, "%02x", secret[index]);

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    server->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(server->socket, SOL_SOCKET, SO_REUSEADDR, &(int){true}, sizeof(int));
    if (bind(server->socket, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(server->socket, BACKLOG) != 0 ||
        getsockname(server->socket, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0) {
        fprintf(stderr, "cezve watch: cannot listen on 127.0.0.1:%u: %s\n", port, strerror(errno));
        return false;
    }
    server->port = ntohs(address.sin_port);
    return true;
}

bool server_start(Server *server, pid_t pid) {
    server->pid = pid;
    server->daemon =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, serve, server, MHD_OPTION_LISTEN_SOCKET,
                         server->socket, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!server->daemon) fputs("cezve watch: cannot start the web server\n", stderr);
    return server->daemon;
}

void server_stop(Server *server) { MHD_stop_daemon(server->daemon); }
