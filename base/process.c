#include "process.h"

#include "memory.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t spawn(const char *const *arguments, posix_spawn_file_actions_t *actions, problem *why) {
    pid_t child = 0;
    int error = posix_spawnp(&child, arguments[0], actions, nullptr, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(actions);
    return !error || FAIL(why, "cannot run %s: %s; is it installed and on the PATH?", arguments[0],
                          strerror(error))
               ? child
               : 0;
}

static bool succeeds(pid_t child) {
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool run_program(const char *const *arguments, const char *folder, problem *why) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (folder) {
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    }
    pid_t child = spawn(arguments, &actions, why);
    return child > 0 && (succeeds(child) || FAIL(why, "%s failed", arguments[0]));
}

bool run_command(const char *command, const char *folder, problem *why) {
    return run_program((const char *[]){"sh", "-c", command, nullptr}, folder, why) ||
           FAIL(why, "the command failed: %s", command);
}

// A socket and not pipes, since writing to one whose reader has ended need not raise a signal.
bool start_child(child_process *c, const char *const *arguments, const char *folder, bool hides_errors,
                 problem *why) {
    *c = (child_process){0};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return FAIL(why, "cannot run %s: %s", arguments[0], strerror(errno));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (folder) {
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    }
    if (hides_errors) {
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    c->process = spawn(arguments, &actions, why);
    close(ends[1]);
    c->from = c->process > 0 ? must_have(fdopen(ends[0], "r")) : nullptr;
    if (!c->from) {
        close(ends[0]);
    }
    return c->from != nullptr;
}

void tell(const child_process *c, const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    send(fileno(c->from), line, strlen(line), MSG_NOSIGNAL);
}

bool stop_child(child_process *c) {
    if (c->from) {
        fclose(c->from);
    }
    bool succeeded = succeeds(c->process);
    *c = (child_process){0};
    return succeeded;
}

char *first_line_from(const char *const *arguments) {
    child_process c;
    char line[4096] = "";
    bool heard =
        start_child(&c, arguments, nullptr, true, &(problem){""}) && fgets(line, sizeof line, c.from);
    return stop_child(&c) && heard ? formatted("%.*s", (int)strcspn(line, "\n"), line) : nullptr;
}

char *make_scratch_folder(problem *why) {
    const char *base = getenv("TMPDIR");
    char *folder = formatted("%s/raygauge-XXXXXX", base && *base ? base : P_tmpdir);
    char *whole = mkdtemp(folder) ? realpath(folder, nullptr) : nullptr;
    if (!whole) {
        describe_problem(why, "cannot make %s: %s", folder, strerror(errno));
    }
    free(folder);
    return whole;
}

void remove_scratch_folder(char *folder) {
    if (folder) {
        run_program((const char *[]){"rm", "-rf", "--", folder, nullptr}, nullptr, &(problem){""});
    }
    free(folder);
}

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
