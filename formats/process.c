#include "process.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool run_program(const char *const *arguments, const char *folder, problem *why) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (folder) {
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    }
    pid_t child = 0;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        return FAIL(why, "cannot run %s: %s; is it installed and on the PATH?", arguments[0],
                    strerror(error));
    }
    int status = 0;
    return (waitpid(child, &status, 0) == child && status == 0) || FAIL(why, "%s failed", arguments[0]);
}
