#include "number.h"

#include "base/memory.h"

#include <stdlib.h>

enum { PAGE_NUMBERS = 1024 };

typedef struct number_page {
    struct number_page *next;
    mpfi_t numbers[PAGE_NUMBERS];
} number_page;

static number_page *new_page(void) {
    number_page *made = zeroed(1, sizeof *made);
    for (size_t i = 0; i < PAGE_NUMBERS; i++) {
        mpfi_init2(made->numbers[i], active_oracle->bits);
    }
    return made;
}

void restart_numbers(int bits) {
    active_oracle->bits = bits;
    if (!active_oracle->first_page) {
        active_oracle->first_page = new_page();
    }
    rewind_numbers((number_mark){active_oracle->first_page, 0});
}

number_mark mark_numbers(void) {
    return (number_mark){active_oracle->page, active_oracle->used_of_page};
}

void rewind_numbers(number_mark mark) {
    active_oracle->page = mark.page;
    active_oracle->used_of_page = mark.used;
}

num kept_past(number_mark mark, num x) {
    double ends[] = {low(x), high(x)};
    rewind_numbers(mark);
    mpfi_ptr result = fresh_number();
    mpfi_interv_d(result, ends[0], ends[1]);
    return result;
}

void release_numbers(void) {
    while (active_oracle->first_page) {
        number_page *doomed = active_oracle->first_page;
        active_oracle->first_page = doomed->next;
        for (size_t i = 0; i < PAGE_NUMBERS; i++) {
            mpfi_clear(doomed->numbers[i]);
        }
        free(doomed);
    }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

int working_bits(void) {
    return active_oracle->bits;
}

mpfi_ptr fresh_number(void) {
    if (active_oracle->used_of_page == PAGE_NUMBERS) {
        if (!active_oracle->page->next) {
            active_oracle->page->next = new_page();
        }
        rewind_numbers((number_mark){active_oracle->page->next, 0});
    }
    mpfi_ptr number = active_oracle->page->numbers[active_oracle->used_of_page++];
    if (mpfr_get_prec(&number->left) != active_oracle->bits) {
        mpfi_set_prec(number, active_oracle->bits);
    }
    return number;
}

static num between(mpfr_srcptr from, mpfr_srcptr to) {
    mpfi_ptr result = fresh_number();
    mpfi_interv_fr(result, from, to);
    return result;
}

num exact(double x) {
    mpfi_ptr result = fresh_number();
    mpfi_set_d(result, x);
    return result;
}

num scaled(num x, double factor) {
    return mul(x, exact(factor));
}

num divide(num a, num b) {
    if (mpfi_has_zero(b)) {
        give_up();
        return exact(0);
    }
    mpfi_ptr result = fresh_number();
    mpfi_div(result, a, b);
    return result;
}

num root(num x) {
    mpfi_ptr result = fresh_number();
    mpfi_sqrt(result, mpfr_sgn(&x->left) < 0 ? positive_part(x) : x);
    return result;
}

num least(num a, num b) {
    num lower = mpfr_lessequal_p(&a->left, &b->left) ? a : b;
    num upper = mpfr_lessequal_p(&a->right, &b->right) ? a : b;
    return lower == upper ? lower : between(&lower->left, &upper->right);
}

num most(num a, num b) {
    num lower = mpfr_lessequal_p(&b->left, &a->left) ? a : b;
    num upper = mpfr_lessequal_p(&b->right, &a->right) ? a : b;
    return lower == upper ? lower : between(&lower->left, &upper->right);
}

num low_end(num x) {
    return between(&x->left, &x->left);
}

num high_end(num x) {
    return between(&x->right, &x->right);
}

num middle(num x) {
    mpfi_ptr centre = fresh_number();
    mpfi_mid(&centre->left, x);
    return low_end(centre);
}

// Whole quarter turns are exact, so that faces turned by them still coincide.
static void set_sine(mpfi_ptr result, float degrees, int quarter_turns) {
    double reduced = fmod(degrees, 360);
    if (fmod(reduced, 90) == 0) {
        static const int SINES[] = {0, 1, 0, -1};
        mpfi_set_si(result, SINES[((int)(reduced / 90) + quarter_turns + 4) % 4]);
        return;
    }
    mpfi_t pi;
    mpfi_init2(pi, mpfi_get_prec(result));
    mpfi_const_pi(pi);
    mpfi_set_d(result, reduced);
    mpfi_add_si(result, result, 90L * quarter_turns);
    mpfi_mul(result, result, pi);
    mpfi_div_si(result, result, 180);
    mpfi_sin(result, result);
    mpfi_clear(pi);
}

num sine_of_degrees(float degrees, int quarter_turns) {
    mpfi_ptr result = fresh_number();
    set_sine(result, degrees, quarter_turns);
    return result;
}

void sine_of_degrees_in_doubles(float degrees, int quarter_turns, double ends[2]) {
    mpfi_t sine;
    mpfi_init2(sine, 64);
    set_sine(sine, degrees, quarter_turns);
    ends[0] = low(sine);
    ends[1] = high(sine);
    mpfi_clear(sine);
}
