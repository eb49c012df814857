// The types that are made of others. Those of single values are in scalars.c.
#include "schema.h"

#include <stdlib.h>
#include <string.h>

json_t *write_value(const value_type *type, const void *value) {
    return type->write(type, value);
}

bool read_value_into(const value_type *type, json_t *json, void *value, json_reader *in) {
    return type->read(type, json, value, in);
}

void release_value(const value_type *type, void *value) {
    if (type->release) {
        type->release(type, value);
    }
}

static void note_damage(json_reader *in, const char *key) {
    if (!in->damage) {
        in->damage = key;
    }
}

static json_t *write_field(const record_field *field, const void *record) {
    return write_value(field->type, (const char *)record + field->offset);
}

static bool read_field(const record_field *field, json_t *json, void *record, json_reader *in) {
    return read_value_into(field->type, json, (char *)record + field->offset, in);
}

static bool applies_to(const record_field *field, const void *record) {
    return !field->applies || field->applies(record);
}

json_t *write_record(const value_type *type, const void *value) {
    json_t *object = json_object();
    for (const record_field *field = type->fields; field->type; field++) {
        if ((field->flags & READ_ONLY) || !applies_to(field, value)) {
            continue;
        }
        json_t *member = write_field(field, value);
        if (!field->key) {
            json_object_update_new(object, member);
        } else if (member) {
            json_object_set_new(object, field->key, member);
        }
    }
    return object;
}

static bool is_required(const record_field *field, const void *record, const json_reader *in) {
    bool is_too_new = in->is_version_1 && (field->flags & NEW_IN_VERSION_2);
    return (field->flags & REQUIRED) && !is_too_new && applies_to(field, record);
}

bool read_record(const value_type *type, json_t *json, void *value, json_reader *in) {
    for (const record_field *field = type->fields; field->type; field++) {
        if (in->skips_details && (field->flags & DETAIL)) {
            continue;
        }
        json_t *member = field->key ? json_object_get(json, field->key) : json;
        const char *earlier_damage = in->damage;
        bool makes_sense = read_field(field, member, value, in) && member;
        // The field itself is named, sooner than something inside it.
        if (!makes_sense && !earlier_damage && is_required(field, value, in)) {
            in->damage = field->key;
        }
    }
    if (type->damage_in && !in->skips_details) {
        note_damage(in, type->damage_in(value));
    }
    return json_is_object(json);
}

void release_record(const value_type *type, void *value) {
    for (const record_field *field = type->fields; field->type; field++) {
        release_value(field->type, (char *)value + field->offset);
    }
}

json_t *write_verbatim(const value_type *type, const void *value) {
    json_t *as_read = *(json_t *const *)value;
    return as_read ? json_incref(as_read) : write_record(type, value);
}

bool read_verbatim(const value_type *type, json_t *json, void *value, json_reader *in) {
    *(json_t **)value = json_incref(json);
    return read_record(type, json, value, in);
}

void release_verbatim(const value_type *type, void *value) {
    json_decref(*(json_t **)value);
    release_record(type, value);
}

json_t *write_tuple(const value_type *type, const void *value) {
    json_t *array = json_array();
    for (const record_field *field = type->fields; field->type; field++) {
        json_array_append_new(array, write_field(field, value));
    }
    return array;
}

bool read_tuple(const value_type *type, json_t *json, void *value, json_reader *in) {
    for (size_t i = 0; type->fields[i].type; i++) {
        read_field(&type->fields[i], json_array_get(json, i), value, in);
    }
    return true;
}

// Every LIST_OF has this layout. It is copied in and out, since the types differ.
typedef LIST_OF(char) any_list;

static any_list list_at(const void *value) {
    any_list list;
    memcpy(&list, value, sizeof list);
    return list;
}

static void *append_zeroed(void *value, size_t item_size) {
    any_list list = list_at(value);
    list.items = with_room(list.items, list.count, item_size);
    list.count++;
    memcpy(value, &list, sizeof list);
    return memset(list.items + (list.count - 1) * item_size, 0, item_size);
}

json_t *write_array(const value_type *type, const void *value) {
    any_list list = list_at(value);
    json_t *array = json_array();
    for (size_t i = 0; i < list.count; i++) {
        json_array_append_new(array, write_value(type->item, list.items + i * type->item->size));
    }
    return array;
}

bool read_array(const value_type *type, json_t *json, void *value, json_reader *in) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        read_value_into(type->item, json_array_get(json, i), append_zeroed(value, type->item->size), in);
    }
    return json_is_array(json);
}

void release_list(const value_type *type, void *value) {
    any_list list = list_at(value);
    for (size_t i = 0; i < list.count; i++) {
        release_value(type->item, list.items + i * type->item->size);
    }
    free(list.items);
}

json_t *write_map(const value_type *type, const void *value) {
    json_t *pairs = write_array(type, value);
    json_t *object = json_object();
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        json_object_set(object, json_string_value(json_array_get(pair, 0)), json_array_get(pair, 1));
    }
    json_decref(pairs);
    return object;
}

bool read_map(const value_type *type, json_t *json, void *value, json_reader *in) {
    const char *key = nullptr;
    json_t *member = nullptr;
    json_object_foreach(json, key, member) {
        json_t *pair = json_pack("[sO]", key, member);
        read_value_into(type->item, pair, append_zeroed(value, type->item->size), in);
        json_decref(pair);
    }
    return json_is_object(json);
}

json_t *write_by_name(const value_type *type, const void *value) {
    json_t *object = json_object();
    for (int i = 0; i < type->name_count; i++) {
        json_t *member = write_value(type->item, (const char *)value + (size_t)i * type->item->size);
        if (member) {
            json_object_set_new(object, type->name_of(i), member);
        }
    }
    return object;
}

bool read_by_name(const value_type *type, json_t *json, void *value, json_reader *in) {
    for (int i = 0; i < type->name_count; i++) {
        void *item = (char *)value + (size_t)i * type->item->size;
        if (!read_value_into(type->item, json_object_get(json, type->name_of(i)), item, in)) {
            note_damage(in, type->name_of(i));
        }
    }
    return json_is_object(json);
}
