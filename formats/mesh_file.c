#include "mesh_file.h"

#include "cut_short.h"
#include "files.h"
#include "polygons.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct gathering {
    const struct aiScene *scene;
    uint32_t *first_faces; // Of each of the scene's meshes.
    rg_vec3 *vertices;
    uint32_t (*corners)[3];
    uint32_t *faces;
    size_t vertex_count, triangle_count;
    bool ends_in_half_a_face;
    problem why;
} gathering;

bool is_mesh_file(const char *path) {
    bool known = false;
    for (const char *const *ending = (const char *[]){".obj", ".stl", ".ply", ".gltf", ".glb", NULL}; *ending;
         ending++) {
        known |= has_extension(path, *ending);
    }
    return known;
}

static bool add_face(gathering *g, const struct aiFace *face, size_t first_vertex, uint32_t number) {
    size_t count = face->mNumIndices;
    uint32_t *corners = zeroed(4 * count, sizeof *corners);
    bool sound = g->triangle_count + count - 2 <= RG_MAX_TRIANGLES ||
                 FAIL(&g->why, "a mesh may have at most 100,000,000 triangles");
    for (size_t i = 0; i < count && sound; i++) {
        corners[i] = (uint32_t)first_vertex + face->mIndices[i];
        sound = face->mIndices[i] < g->vertex_count - first_vertex ||
                FAIL(&g->why, "face %" PRIu32 " has a vertex index that is out of range", number);
        rg_vec3 v = sound ? g->vertices[corners[i]] : (rg_vec3){0};
        sound = sound && ((isfinite(v.x) && isfinite(v.y) && isfinite(v.z)) ||
                          FAIL(&g->why, "face %" PRIu32 " has a vertex that is NaN or infinite", number));
    }
    if (sound) {
        split_polygon(g->vertices, corners, count, corners + count);
    }
    for (size_t i = 0; i + 2 < count && sound; i++) {
        g->corners = with_room(g->corners, g->triangle_count, sizeof *g->corners);
        g->faces = with_room(g->faces, g->triangle_count, sizeof *g->faces);
        memcpy(g->corners[g->triangle_count], corners + count + 3 * i, sizeof *g->corners);
        g->faces[g->triangle_count++] = number;
    }
    free(corners);
    return sound;
}

static bool add_node(gathering *g, const struct aiNode *node, struct aiMatrix4x4 place) {
    aiMultiplyMatrix4(&place, &node->mTransformation);
    bool mirrored = aiMatrix4Determinant(&place) < 0;
    bool added = true;
    for (unsigned m = 0; m < node->mNumMeshes; m++) {
        const struct aiMesh *mesh = g->scene->mMeshes[node->mMeshes[m]];
        size_t first_vertex = g->vertex_count;
        size_t first_triangle = g->triangle_count;
        for (unsigned i = 0; i < mesh->mNumVertices && mesh->mVertices; i++) {
            struct aiVector3D v = mesh->mVertices[i];
            aiTransformVecByMatrix4(&v, &place);
            g->vertices = with_room(g->vertices, g->vertex_count, sizeof *g->vertices);
            g->vertices[g->vertex_count++] = (rg_vec3){v.x + 0.0F, v.y + 0.0F, v.z + 0.0F};
        }
        for (uint32_t i = 0, number = g->first_faces[node->mMeshes[m]];
             i < mesh->mNumFaces && mesh->mFaces && added; i++) {
            added = mesh->mFaces[i].mNumIndices > 0 ||
                    FAIL(&g->why, "face %" PRIu32 " has no corners; is the file cut short?", number);
            g->ends_in_half_a_face = mesh->mFaces[i].mNumIndices < 3;
            added = added && (mesh->mFaces[i].mNumIndices < 3 ||
                              add_face(g, &mesh->mFaces[i], first_vertex, number++));
        }
        for (size_t i = first_triangle; i < g->triangle_count && mirrored; i++) {
            memcpy(g->corners[i], (uint32_t[]){g->corners[i][2], g->corners[i][1], g->corners[i][0]},
                   sizeof *g->corners);
        }
    }
    for (unsigned i = 0; i < node->mNumChildren && added; i++) {
        added = add_node(g, node->mChildren[i], place);
    }
    return added;
}

// Assimp gives each face of an OBJ or STL file vertices of its own, and its joining of them moves some. This
// joins only those that are equal, and drops those that no face has.
static void join_vertices(gathering *g) {
    size_t size = 2 * g->vertex_count + 1;
    uint32_t *places = zeroed(size, sizeof *places);
    rg_vec3 *joined = zeroed(g->vertex_count, sizeof *joined);
    g->vertex_count = 0;
    for (uint32_t *corner = *g->corners; corner < *g->corners + 3 * g->triangle_count; corner++) {
        rg_vec3 v = g->vertices[*corner];
        size_t at = hash_of_bytes(0, &v, sizeof v) % size;
        while (places[at] && (joined[places[at] - 1].x != v.x || joined[places[at] - 1].y != v.y ||
                              joined[places[at] - 1].z != v.z)) {
            at = (at + 1) % size;
        }
        if (!places[at]) {
            joined[g->vertex_count++] = v;
            places[at] = (uint32_t)g->vertex_count;
        }
        *corner = places[at] - 1;
    }
    free(places);
    free(g->vertices);
    g->vertices = joined;
}

static bool make_from(gathering *g, rg_shape *shape) {
    g->first_faces = zeroed(g->scene->mNumMeshes + 1, sizeof *g->first_faces);
    for (unsigned m = 0; m < g->scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = g->scene->mMeshes[m];
        g->first_faces[m + 1] = g->first_faces[m];
        for (unsigned i = 0; i < mesh->mNumFaces && mesh->mFaces; i++) {
            g->first_faces[m + 1] += mesh->mFaces[i].mNumIndices >= 3;
        }
    }
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    if (!add_node(g, g->scene->mRootNode, identity) ||
        (g->triangle_count == 0 && !FAIL(&g->why, "it has no faces"))) {
        return false;
    }
    join_vertices(g);
    *shape = rg_make_mesh(
        &(rg_mesh_arrays){g->vertices, g->vertex_count, *g->corners, g->triangle_count, g->faces},
        (int)sysconf(_SC_NPROCESSORS_ONLN));
    rg_find_inside(shape);
    return !shape->problem || FAIL(&g->why, "%s", shape->problem);
}

// Assimp reads on past some kinds of damage, and says so only in its log.
static void note_damage(const char *message, char *context) {
    static const char *const SIGNS[] = {
        "unexpected EOF",   "out of range",         "out-of-range",    "Invalid facet",
        "new facet begins", "more than 3 vertices", "Unable to parse", "unsupported token in face"};
    problem *damage = (problem *)(void *)context;
    const char *words = strchr(message, ':');
    for (size_t i = 0; i < COUNT_OF(SIGNS) && words && !*damage->text; i++) {
        if (strcasestr(words, SIGNS[i])) {
            describe_problem(damage, "%.*s", (int)strcspn(words + 2, "\n"), words + 2);
        }
    }
}

// Assimp takes a byte order mark for a word, and so drops the first line of an OBJ file.
static const struct aiScene *import_marked_obj(const char *path) {
    char *text = NULL;
    FILE *file = fopen(path, "re");
    ssize_t size = file ? getdelim(&text, &(size_t){0}, '\0', file) : -1;
    close_input(file);
    char *start = size > 0 ? after_byte_order_mark(text) : NULL;
    const struct aiScene *scene =
        start ? aiImportFileFromMemory(start, (unsigned)(size - (start - text)), 0, "obj") : NULL;
    free(text);
    return scene;
}

bool read_mesh(const char *path, rg_shape *shape, problem *why) {
    FILE *file = open_input(path, why);
    if (!file) {
        return false;
    }
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && status.st_size > INT32_MAX) {
        close_input(file);
        return FAIL(why, "%s: a mesh file must be under 2 GiB", path);
    }
    bool is_obj = has_extension(path, ".obj");
    int first = ungetc(getc(file), file);
    bool whole = !has_extension(path, ".ply") || is_whole_ply(file);
    bool mid_line = is_obj && ends_in_mid_line(file);
    // A short file may have been typed with no last line end. Programs write one.
    bool typed = ftell(file) <= 4096;
    close_input(file);
    if (!whole || (is_obj && first >= 0xfe)) {
        return FAIL(why, "%s: %s", path,
                    whole ? "not plain text: save the file as UTF-8"
                          : "the file is cut short: it lacks some of its header, or of what that promises");
    }
    problem damage = {""};
    struct aiLogStream log = {note_damage, (char *)&damage};
    aiAttachLogStream(&log);
    gathering g = {.scene = is_obj && first == 0xef ? import_marked_obj(path) : aiImportFile(path, 0)};
    aiDetachAllLogStreams();
    bool read = (g.scene && g.scene->mRootNode && !*damage.text)
                    ? make_from(&g, shape)
                    : FAIL(&g.why, "the file is damaged or cut short: %.900s",
                           g.scene ? damage.text : aiGetErrorString());
    if (read && mid_line && (g.ends_in_half_a_face || !(typed || shape->as.mesh->has_inside))) {
        rg_free_shape(shape);
        read = FAIL(&g.why, "the file seems cut short, in its last line; if it is whole, end that line");
    }
    aiReleaseImport(g.scene);
    free(g.first_faces);
    free(g.vertices);
    free(g.corners);
    free(g.faces);
    return read || FAIL(why, "%s: %s", path, g.why.text);
}

char *mesh_file_name(const rg_mesh *mesh) {
    uint64_t hash = 0;
    for (size_t i = 0; i < 3 * mesh->arrays.triangle_count; i++) {
        hash = hash_of_bytes(hash, &mesh->arrays.vertices[mesh->arrays.corners[i]], sizeof(rg_vec3));
    }
    return formatted("mesh-%016" PRIx64 ".stl", hash);
}

bool write_mesh(const char *path, const rg_mesh *mesh, problem *why) {
    static const char ZEROS[80];
    output out;
    if (!open_output(&out, path, why)) {
        return false;
    }
    fwrite(ZEROS, 1, 80, out.file);
    fwrite(&(uint32_t){(uint32_t)mesh->arrays.triangle_count}, sizeof(uint32_t), 1, out.file);
    for (size_t i = 0; i < 3 * mesh->arrays.triangle_count; i++) {
        fwrite(ZEROS, 1, i % 3 == 0 ? sizeof(rg_vec3) : 0, out.file);
        fwrite(&mesh->arrays.vertices[mesh->arrays.corners[i]], sizeof(rg_vec3), 1, out.file);
        fwrite(ZEROS, 1, i % 3 == 2 ? 2 : 0, out.file);
    }
    return finish_output(&out, why);
}
