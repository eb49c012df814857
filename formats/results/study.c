#include "study.h"

static const record_field POINT_FIELDS[] = {
    FIELD(study_point, x, nullptr), FIELD(study_point, y, nullptr), {0}};
static const value_type POINT_TYPE = {TUPLE(study_point, POINT_FIELDS)};
static const value_type POINTS_TYPE = {LIST(&POINT_TYPE)};

static const record_field SERIES_FIELDS[] = {
    FIELD(study_series, name, nullptr),
    FIELD_AS(&POINTS_TYPE, study_series, points, nullptr),
    {0},
};
static const value_type SERIES_TYPE = {TUPLE(study_series, SERIES_FIELDS)};
static const value_type SERIES_BY_NAME_TYPE = {MAP(&SERIES_TYPE)};

static const record_field FIGURE_FIELDS[] = {
    FIELD(study_figure, plot, "plot"),
    FIELD(study_figure, title, "title"),
    FIELD_AS(&SERIES_BY_NAME_TYPE, study_figure, series, "series"),
    FIELD(study_figure, conclusion, "finding"),
    {0},
};
static const value_type FIGURE_TYPE = {RECORD(study_figure, FIGURE_FIELDS)};
static const value_type FIGURES_TYPE = {LIST(&FIGURE_TYPE)};

static const record_field STUDY_FIELDS[] = {FIELD_AS(&FIGURES_TYPE, study, figures, "exhibits"), {0}};
static const value_type STUDY_TYPE = {RECORD(study, STUDY_FIELDS)};

const document_format STUDY_FORMAT = {"raygauge-study", &STUDY_TYPE};

void free_study(study *s) {
    release_value(&STUDY_TYPE, s);
}
