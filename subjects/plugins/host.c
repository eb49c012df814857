#include "host.h"

#include "base/files.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "values.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The host's inherited files: the socket for signals, the shared memory, the plug-in and the arrays of a
// mesh.
enum {
    SOCKET_FILE = 3,
    MEMORY_FILE,
    PLUGIN_FILE,
    MESH_FILE,
    FIRST_FREE_FILE,
    INHERITED = FIRST_FREE_FILE - SOCKET_FILE
};

// Building a mesh gets longer than a block does.
enum { HANG_MILLISECONDS = 1000 * HANG_SECONDS, BUILD_MILLISECONDS = 20000, TRIANGLES_A_MILLISECOND = 10 };

typedef struct mailbox {
    bool loaded;
    problem why_not;
    inventory inventory; // Goes both ways: what is known already need not be found again.
    char back_end[32];
    plugin_source source;
    uint64_t fingerprint;

    rg_mesh mesh; // Its counts and its serial. A request with no blocks is to build it.
    query query;
    conventions conventions[RG_KIND_COUNT];
    size_t count;
    volatile size_t done;
    block blocks[RUNNER_BLOCKS];
    rg_node transforms[RUNNER_BLOCKS],
        leaves[RUNNER_BLOCKS]; // Of each block whose shape is a leaf under a matrix.
} mailbox;

struct host {
    pid_t process;
    int socket, mesh_file;
    uint64_t mesh_serial;
    mailbox *shared;
};

static mailbox *map_mailbox(int file) {
    void *memory = mmap(nullptr, sizeof(mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? nullptr : memory;
}

static bool signal_peer(int socket) {
    return send(socket, "", 1, MSG_NOSIGNAL) == 1;
}

static bool await_peer(int socket) {
    char byte = 0;
    return TEMP_FAILURE_RETRY(read(socket, &byte, 1)) == 1;
}

// The arrays are the plug-in's to keep using, so each mesh gets a copy, which goes when the next has been
// built.
static const rg_mesh *receive_mesh(const subject *s, const rg_mesh *sent) {
    static rg_mesh mesh;
    if (mesh.serial != sent->serial) {
        size_t vertex_bytes = sent->arrays.vertex_count * sizeof(rg_vec3);
        size_t index_bytes = sent->arrays.triangle_count * sizeof(uint32_t);
        size_t bytes = vertex_bytes + (sent->arrays.faces ? 4 : 3) * index_bytes;
        char *arrays = zeroed(bytes + 64, 1);
        for (size_t done = 0; done < bytes;) {
            ssize_t got = pread(MESH_FILE, arrays + done, bytes - done, (off_t)done);
            done += got > 0 ? (size_t)got : bytes;
        }
        void *earlier = (void *)mesh.arrays.vertices;
        mesh = *sent;
        mesh.arrays = (rg_mesh_arrays){(void *)arrays, sent->arrays.vertex_count,
                                       (void *)(arrays + vertex_bytes), sent->arrays.triangle_count,
                                       sent->arrays.faces ? (void *)(arrays + bytes - index_bytes) : nullptr};
        built_mesh(s, &mesh);
        free(earlier);
    }
    return &mesh;
}

// Stops short at a block that changes the floating-point mode.
static void serve_request(mailbox *m, subject *s, int mode) {
    query q = m->query;
    q.subject = s;
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        s->exact[kind].conventions = m->conventions[kind];
    }
    const rg_mesh *mesh = receive_mesh(s, &m->mesh);
    for (size_t i = 0, count = m->count; i < count; m->done = ++i) {
        rg_shape *shape = &m->blocks[i].shape;
        rg_composition transformed = {m->transforms[i]};
        transformed.root.parts = &m->leaves[i];
        if (m->leaves[i].kind == RG_MESH) {
            m->leaves[i].as.leaf.mesh = mesh;
        }
        if (shape->kind == RG_MESH) {
            shape->as.mesh = mesh;
        } else if (shape->kind == RG_COMPOSITION) {
            shape->as.composition = &transformed;
        }
        run_block(&q, &m->blocks[i]);
        if (floating_point_mode() != mode) {
            return;
        }
    }
}

bool serve_plugin(const back_end *(*find_back_end)(const char *name)) {
    mailbox *m = map_mailbox(MEMORY_FILE);
    if (!m) {
        fputs("raygauge: " HOST_COMMAND " is for raygauge's own use\n", stderr);
        return false;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setvbuf(stdout, nullptr, _IONBF, 0);
    static plugin p;
    static subject s = {.plugin = &p};
    p = (plugin){find_back_end(m->back_end), PLUGIN_FILE, m->source, m->fingerprint, m->inventory};
    m->loaded = load_plugin(&p, &m->why_not);
    m->inventory = p.inventory;
    p.back_end->define_routines(&s);
    if (m->loaded) {
        m->loaded = !p.value || define_value(&s, &m->why_not);
        fesetenv(&p.mode);
    }
    int mode = floating_point_mode();
    while (signal_peer(SOCKET_FILE) && await_peer(SOCKET_FILE)) {
        serve_request(m, &s, mode);
    }
    return true;
}

// Ends the process, and says how it went if it had ended by itself.
static void end_process(host *h, char *words, size_t size) {
    int status = 0;
    kill(h->process, SIGKILL);
    waitpid(h->process, &status, 0);
    h->process = 0;
    if (WIFSIGNALED(status)) {
        snprintf(words, size, "%s", strsignal(WTERMSIG(status)));
    } else {
        snprintf(words, size, "it ended the process with status %d", WEXITSTATUS(status));
    }
}

static bool is_before_deadline(const mailbox *m, size_t running) {
    return running < m->count && running < RUNNER_BLOCKS && monotonic_seconds() < m->blocks[running].deadline;
}

// FAULT_NONE once the host replies. It is waited for as long as it keeps finishing blocks.
static fault await_reply(host *h, int patience, char *words, size_t size) {
    struct pollfd watched = {h->socket, POLLIN, 0};
    for (size_t seen = h->shared->done; TEMP_FAILURE_RETRY(poll(&watched, 1, patience)) == 0;
         seen = h->shared->done) {
        if (h->shared->done == seen && !is_before_deadline(h->shared, seen)) {
            snprintf(words, size, "no answer in %d s", patience / 1000);
            return FAULT_HUNG;
        }
    }
    if (await_peer(h->socket)) {
        return FAULT_NONE;
    }
    end_process(h, words, size);
    return FAULT_CRASHED;
}

// What the kernel prints goes to standard error, clear of the results.
static int spawn_host(host *h, const int files[INHERITED]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    int copies[INHERITED];
    for (int i = 0; i < INHERITED; i++) {
        copies[i] = fcntl(files[i], F_DUPFD_CLOEXEC, FIRST_FREE_FILE);
        posix_spawn_file_actions_adddup2(&actions, copies[i], SOCKET_FILE + i);
    }
    int error = posix_spawn(&h->process, "/proc/self/exe", &actions, nullptr,
                            (char *[]){"raygauge", HOST_COMMAND, nullptr}, environ);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < INHERITED; i++) {
        close(copies[i]);
    }
    return error;
}

host *start_host(const plugin *p, inventory *found, problem *why) {
    host *h = zeroed(1, sizeof *h);
    int sockets[2] = {-1, -1};
    int memory = memfd_create("raygauge", MFD_CLOEXEC);
    h->mesh_file = memfd_create("raygauge-mesh", MFD_CLOEXEC);
    bool ready = memory >= 0 && h->mesh_file >= 0 && ftruncate(memory, sizeof(mailbox)) == 0 &&
                 socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0;
    h->shared = ready ? map_mailbox(memory) : nullptr;
    h->socket = sockets[0];
    if (h->shared) {
        h->shared->inventory = p->inventory;
        h->shared->source = p->source;
        snprintf(h->shared->back_end, sizeof h->shared->back_end, "%s", p->back_end->name);
        h->shared->fingerprint = p->fingerprint;
    }
    int error = h->shared ? spawn_host(h, (int[]){sockets[1], memory, p->file, h->mesh_file}) : errno;
    close(sockets[1]);
    close(memory);
    char words[128];
    if (error || !h->shared) {
        describe_problem(why, "cannot start a process for it: %s", strerror(error));
    } else if (await_reply(h, 1000 * p->back_end->load_seconds, words, sizeof words) != FAULT_NONE) {
        describe_problem(why, "it failed while being loaded: %s", words);
    } else if (!h->shared->loaded) {
        describe_problem(why, "%.1000s", h->shared->why_not.text);
    } else {
        if (found) {
            *found = h->shared->inventory;
        }
        return h;
    }
    stop_host(h);
    return nullptr;
}

void stop_host(host *h) {
    if (h) {
        char words[128];
        if (h->process > 0) {
            end_process(h, words, sizeof words);
        }
        if (h->shared) {
            munmap(h->shared, sizeof *h->shared);
        }
        close(h->socket);
        close(h->mesh_file);
        free(h);
    }
}

static bool send_mesh(host *h, const rg_mesh *mesh, incident *what) {
    const rg_mesh_arrays *arrays = &mesh->arrays;
    FILE *file = must_have(fdopen(duplicate_of(h->mesh_file), "w"));
    require_memory(fseek(file, 0, SEEK_SET) == 0);
    fwrite(arrays->vertices, sizeof(rg_vec3), arrays->vertex_count, file);
    fwrite(arrays->corners, 3 * sizeof(uint32_t), arrays->triangle_count, file);
    if (arrays->faces) {
        fwrite(arrays->faces, sizeof(uint32_t), arrays->triangle_count, file);
    }
    require_memory(fclose(file) == 0);
    h->shared->mesh = *mesh;
    h->mesh_serial = mesh->serial;
    h->shared->count = h->shared->done = 0;
    *what = (incident){.form = SINGLE_T};
    signal_peer(h->socket);
    what->fault = await_reply(h, BUILD_MILLISECONDS + (int)(arrays->triangle_count / TRIANGLES_A_MILLISECOND),
                              what->words, sizeof what->words);
    append_text(what->words, sizeof what->words, ", while building the mesh");
    return what->fault == FAULT_NONE;
}

static size_t run_together(host *h, const query *q, block *blocks, size_t count, incident *what) {
    mailbox *m = h->shared;
    m->query = *q;
    for (int kind = 0; kind < RG_KIND_COUNT; kind++) {
        m->conventions[kind] = q->subject->exact[kind].conventions;
    }
    m->count = count;
    m->done = 0;
    for (size_t i = 0; i < count; i++) {
        memcpy(&m->blocks[i], &blocks[i], offsetof(block, answers));
        if (transformed_leaf(&blocks[i].shape)) {
            m->transforms[i] = blocks[i].shape.as.composition->root;
            m->leaves[i] = *m->transforms[i].parts;
        }
    }
    *what = (incident){FAULT_NONE};
    signal_peer(h->socket);
    what->fault = await_reply(h, HANG_MILLISECONDS, what->words, sizeof what->words);
    size_t done = m->done;
    if (what->fault == FAULT_NONE && done != count) {
        what->fault = FAULT_CHANGED_MODE;
    }
    done = done >= count && what->fault != FAULT_NONE ? count - 1 : done;
    what->form = done < count && m->blocks[done].running < FORM_COUNT ? m->blocks[done].running : SINGLE_T;
    what->batch = done < count ? m->blocks[done].running_batch : (batch_place){0};
    // Only the answers come back: the kernel may have written over its copy of the rays.
    for (size_t i = 0; i < done; i++) {
        size_t end = blocks[i].walking ? offsetof(block, further) : offsetof(block, walks);
        end = blocks[i].lengths == NO_FURTHER_BATCHES ? end : sizeof(block);
        memcpy(blocks[i].answers, m->blocks[i].answers, end - offsetof(block, answers));
    }
    return done;
}

// Or null.
static const rg_mesh *mesh_to_send(const host *h, const rg_shape *shape) {
    const rg_node *leaf = transformed_leaf(shape);
    const rg_mesh *mesh = leaf ? leaf->as.leaf.mesh : shape->as.mesh;
    return (leaf ? leaf->kind : shape->kind) == RG_MESH && mesh->serial != h->mesh_serial ? mesh : nullptr;
}

// The host has one mesh at a time.
size_t run_in_host(host *h, const query *q, block *blocks, size_t count, incident *what) {
    size_t done = 0;
    for (size_t end = 0; done == end && end < count;) {
        const rg_mesh *mesh = mesh_to_send(h, &blocks[end].shape);
        if (mesh && !send_mesh(h, mesh, what)) {
            break;
        }
        while (end < count && !mesh_to_send(h, &blocks[end].shape)) {
            end++;
        }
        done += run_together(h, q, blocks + done, end - done, what);
    }
    return done;
}
