#include "checkout.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// One line of what git says about a repository, or null. The caller frees it.
#define ASK_GIT(git_folder, ...)                                                                             \
    first_line_from((const char *[]){"git", "--git-dir", git_folder, __VA_ARGS__, nullptr})

typedef struct repository {
    const char *git_folder;
    const char *working_tree; // Which need not exist.
    const char *commit;
} repository;

static bool copy_commit(const repository *from, const char *to, const char *index, problem *why);

// Its repository is where its folder in the working tree says, or else where Git keeps it by the commit's
// name for it.
static char *find_submodule(const repository *parent, const char *copy, const char *path,
                            const char *commit) {
    char *in_tree = formatted("%s/%s/.git", parent->working_tree, path);
    char *modules = formatted("%s/.gitmodules", copy);
    char *key = ASK_GIT(parent->git_folder, "config", "--file", modules, "--name-only", "--fixed-value",
                        "--get-regexp", "\\.path$", path);
    const size_t before = strlen("submodule.");
    const size_t around = before + strlen(".path");
    char *kept = key && strlen(key) > around ? formatted("%s/modules/%.*s", parent->git_folder,
                                                         (int)(strlen(key) - around), key + before)
                                             : nullptr;
    char *found = nullptr;
    for (const char *const *candidate = (const char *[]){in_tree, kept, nullptr}; *candidate && !found;
         candidate++) {
        char *type = ASK_GIT(*candidate, "--work-tree=/", "cat-file", "-t", commit);
        found = type ? ASK_GIT(*candidate, "--work-tree=/", "rev-parse", "--absolute-git-dir") : nullptr;
        free(type);
    }
    free(in_tree);
    free(modules);
    free(key);
    free(kept);
    return found;
}

// One that was never set up in the working tree is left empty, as it is there.
static bool copy_submodule(const repository *parent, const char *copy, const char *path, const char *commit,
                           const char *index, problem *why) {
    char *git_folder = find_submodule(parent, copy, path, commit);
    char *working_tree = formatted("%s/%s", parent->working_tree, path);
    char *marker = formatted("%s/.git", working_tree);
    char *to = formatted("%s/%s", copy, path);
    bool copied = git_folder ? copy_commit(&(repository){git_folder, working_tree, commit}, to, index, why)
                             : access(marker, F_OK) != 0 ||
                                   FAIL(why, "the submodule %s lacks the base's commit %s; fetch it there",
                                        path, commit);
    free(git_folder);
    free(working_tree);
    free(marker);
    free(to);
    return copied;
}

static bool copy_submodules(const repository *from, const char *to, const char *index, problem *why) {
    static const char SUBMODULE[] = "160000 commit ";
    child_process listing;
    bool copied = start_child(&listing,
                              (const char *[]){"git", "--git-dir", from->git_folder, "--work-tree", to,
                                               "ls-tree", "--full-tree", "-rz", from->commit, nullptr},
                              nullptr, false, why);
    char *entry = nullptr;
    size_t room = 0;
    while (copied && getdelim(&entry, &room, '\0', listing.from) > 0) {
        char *path = entry;
        strsep(&path, "\t");
        if (path && strncmp(entry, SUBMODULE, strlen(SUBMODULE)) == 0) {
            copied = copy_submodule(from, to, path, entry + strlen(SUBMODULE), index, why);
        }
    }
    free(entry);
    bool listed = stop_child(&listing);
    return copied && (listed || FAIL(why, "git cannot list the commit %s", from->commit));
}

// Through an index of its own, since an archive leaves out or rewrites what the attributes tell it to.
static bool copy_commit(const repository *from, const char *to, const char *index, problem *why) {
    char *setting = formatted("GIT_INDEX_FILE=%s", index);
    unlink(index);
    bool copied = make_folders(to, why) &&
                  (run_program((const char *[]){"env", setting, "git", "-c", "core.sparseCheckout=false",
                                                "-c", "core.splitIndex=false", "--git-dir", from->git_folder,
                                                "--work-tree", to, "read-tree", "--no-recurse-submodules",
                                                "--reset", "-u", from->commit, nullptr},
                               to, why) ||
                   FAIL(why, "git cannot copy out the commit %s", from->commit)) &&
                  copy_submodules(from, to, index, why);
    free(setting);
    return copied;
}

// Links to all that lies beside each folder above the working tree, so that a path such as ../glm leads from
// the copy where it leads from the original.
static bool mirror_surroundings(const char *top, const char *mirror, problem *why) {
    char *root = formatted("%s%s", mirror, top);
    bool made = make_folders(root, why);
    for (const char *slash = top; slash && made; slash = strchr(slash + 1, '/')) {
        char *above = formatted("%.*s/", (int)(slash - top), top);
        DIR *entries = opendir(above);
        for (const struct dirent *entry = nullptr; entries && (entry = readdir(entries));) {
            char *target = formatted("%s%s", above, entry->d_name);
            char *link = formatted("%s%s", mirror, target);
            made = access(link, F_OK) == 0 || symlink(target, link) == 0 ||
                   FAIL(why, "cannot make the link %s", link);
            free(target);
            free(link);
        }
        if (entries) {
            closedir(entries);
        }
        free(above);
    }
    free(root);
    return made;
}

bool check_out(checkout *copy, const char *revision, const char *scratch, problem *why) {
    char *top = first_line_from((const char *[]){"git", "rev-parse", "--show-toplevel", nullptr});
    char *git_folder = first_line_from((const char *[]){"git", "rev-parse", "--absolute-git-dir", nullptr});
    char *here = realpath(".", nullptr);
    char *object = formatted("%s^{commit}", revision);
    char *commit = top && git_folder && here
                       ? ASK_GIT(git_folder, "rev-parse", "--verify", "--quiet", "--end-of-options", object)
                       : nullptr;
    char *mirror = formatted("%s/tree", scratch);
    char *index = formatted("%s/index", scratch);
    bool done = commit || FAIL(why, "--git %s: no such commit in a repository here", revision);
    if (done) {
        *copy = (checkout){formatted("%s%s", mirror, top), formatted("%s%s", mirror, here)};
        // The shell may know the current folder by a name that goes through a link.
        copy->relocations[0] = (relocation){must_have(get_current_dir_name()), formatted("%s", copy->folder)};
        copy->relocations[1] = (relocation){formatted("%s", top), formatted("%s", copy->root)};
        done = mirror_surroundings(top, mirror, why) &&
               copy_commit(&(repository){git_folder, top, commit}, copy->root, index, why) &&
               make_folders(copy->folder, why);
    }
    char *const held[] = {top, git_folder, here, object, commit, mirror, index};
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        free(held[i]);
    }
    return done;
}

void free_checkout(checkout *copy) {
    free(copy->root);
    free(copy->folder);
    for (size_t i = 0; i < COUNT_OF(copy->relocations); i++) {
        free(copy->relocations[i].from);
        free(copy->relocations[i].to);
    }
}
