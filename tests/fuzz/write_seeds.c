/* Saves a model of every kind in the folder given, for the fuzzer to start from. */
#include <unistd.h>

#include "support.h"

int main(int argc, char **argv)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    if (argc != 2 || chdir(argv[1]))
        return 2;
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 200);
        const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
        int64_t columns = ica_model_variables(model) + ica_model_criteria(model);
        ica_model *named, *noted;
        assert_true(columns <= COUNT(names));
        assert_ok(ica_model_with_names(context(), model, names, columns, &named));
        assert_ok(ica_model_with_metadata(context(), owned(named), "key", "value", 5, &noted));
        assert_ok(ica_model_save(context(), owned(noted), plan->name));
    }
    return fixture_end(nullptr);
}
