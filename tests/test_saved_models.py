"""Files that a release saved must load in every later release, and fields are checked."""

import json
from importlib import import_module

from support import FIXTURES, BaseTestCase, generate_noisy_classes, run_json_command, run_python

from glassware.io.model_file import read_model, write_model
from glassware.learning.estimator import clone
from glassware.learning.model_classes import MODULE_BY_CLASS_NAME
from glassware.learning.scaling import Scaled
from glassware.learning.schema import get_saved_fields
from krr import KRR
from perceptron import Perceptron

VERSION_1 = FIXTURES / "models_v1"
PREDICTIONS = json.loads((VERSION_1 / "predictions.json").read_text("utf-8"))
# A potential sums large coefficients of alternating sign, which amplifies rounding errors.
TOLERANCES = {"Potential": 1e-6}
PREDICT_SCRIPT = """
import importlib, json, operator, sys
module_name, class_name, path, calls = sys.argv[1:]
model = getattr(importlib.import_module(module_name), class_name).load(path)
values = [(operator.attrgetter(c["attribute"])(model), c["arguments"]) for c in json.loads(calls)]
print(json.dumps([value if args is None else value(*args) for value, args in values]))
"""


def get_class(name):
    return getattr(import_module(MODULE_BY_CLASS_NAME[name]), name)


class TestFrozenFiles(BaseTestCase):
    def assert_equal_to_rounding(self, actual, expected, tolerance):
        if isinstance(expected, list):
            for pair in zip(actual, expected, strict=True):
                self.assert_equal_to_rounding(*pair, tolerance)
        elif isinstance(expected, float):
            self.assert_close(actual, expected, tolerance * max(1.0, abs(expected)))
        else:
            self.assertEqual(actual, expected)

    def assert_predictions_match(self, directory, class_count):
        predictions = json.loads((directory / "predictions.json").read_text("utf-8"))
        self.assertEqual(len(predictions), class_count)
        for name, calls in predictions.items():
            with self.subTest(name):
                arguments = (
                    MODULE_BY_CLASS_NAME[name],
                    name,
                    directory / f"{name}.json",
                    json.dumps(calls),
                )
                process = run_python("-S", "-c", PREDICT_SCRIPT, *arguments)
                self.assertEqual(process.stderr, b"")
                self.assert_equal_to_rounding(
                    json.loads(process.stdout),
                    [call["result"] for call in calls],
                    TOLERANCES.get(name, 1e-12),
                )

    def test_each_version_1_class_predicts_the_same_in_a_fresh_process(self):
        self.assert_predictions_match(VERSION_1, 23)

    def test_version_2_files_predict_the_same_in_a_fresh_process(self):
        self.assert_predictions_match(FIXTURES / "models_v2", 6)

    def test_models_that_commands_saved_in_version_2_predict_the_same(self):
        directory = FIXTURES / "commands_v2"
        cases = json.loads((directory / "predictions.json").read_text("utf-8"))
        self.assertEqual(len(cases), 3)
        for command, (name, expected) in cases.items():
            model_path = directory / f"{command}.json"
            results = run_json_command(command, directory / name, "--model", model_path)
            self.assert_equal_to_rounding(results["predictions"]["rows"], expected, 1e-6)

    def test_loading_and_saving_loses_no_field(self):
        for name in PREDICTIONS:
            path = self.get_temporary_path(f"{name}.json")
            get_class(name).load(VERSION_1 / path.name).save(path)
            self.assert_contains(read_model(path)[0], read_model(VERSION_1 / path.name)[0])

    def assert_contains(self, actual, expected):
        """A newer file may have more fields, at any depth."""
        if isinstance(expected, dict):
            for key, value in expected.items():
                self.assert_contains(actual[key], value)
        elif isinstance(expected, list):
            for pair in zip(actual, expected, strict=True):
                self.assert_contains(*pair)
        else:
            self.assertEqual(actual, expected)


class TestSchema(BaseTestCase):
    def load_with_fields(self, name, edit_fields):
        get_class(name).load(VERSION_1 / f"{name}.json").save(self.get_temporary_path("m.json"))
        data, _ = read_model(self.get_temporary_path("m.json"))
        edit_fields(data[name])
        write_model(self.get_temporary_path("m.json"), data)
        return get_class(name).load(self.get_temporary_path("m.json"))

    def test_every_saved_attribute_is_declared(self):
        X, y = generate_noisy_classes(20, 3)
        for name in PREDICTIONS:
            model = get_class(name).load(VERSION_1 / f"{name}.json")
            if name not in ("FIDescriptors", "Potential"):
                model = clone(model).fit(X, y)
            fitted_names = {key for key in vars(model) if key[0] != "_"} - set(model.get_params())
            self.assertLessEqual(fitted_names, set(get_saved_fields(type(model))), name)

    def test_a_missing_or_mistyped_field_is_named(self):
        for pattern, name, edit_fields in [
            (
                "m.json: DiffusionMap lacks the field 'psi_'",
                "DiffusionMap",
                lambda f: f.pop("psi_"),
            ),
            ("KRR lacks the field 'kernel'", "KRR", lambda f: f.pop("kernel")),
            ("KRR.alpha_ must be", "KRR", lambda f: f.update(alpha_=["x"])),
            ("Scaled.scaler_ must be", "Scaled", lambda f: f.update(scaler_=[1.0])),
            ("unknown class 'system'", "Scaled", lambda f: f.update(model_={"system": {}})),
            ("neither a model", "Scaled", lambda f: f.update(model_={"a": 1, "b": 2})),
        ]:
            self.assert_raises_input_error(pattern, self.load_with_fields, name, edit_fields)

    def test_a_renamed_attribute_cannot_be_saved(self):
        model = KRR.load(VERSION_1 / "KRR.json")
        model.coefficients_ = vars(model).pop("alpha_")
        self.assert_raises_input_error(
            "lacks the field 'alpha_'", model.save, self.get_temporary_path("m.json")
        )

    def test_a_subclass_that_was_defined_twice_loads_as_the_latest(self):
        def define_class():
            class CustomPerceptron(Perceptron):
                pass

            return CustomPerceptron

        old_class, new_class = define_class(), define_class()
        X, y = generate_noisy_classes(20, 2)
        path = self.get_temporary_path("m.json")
        model = old_class().fit(X, y)
        model.note = "an attribute that the user added"
        model.save(path)
        self.assertEqual(vars(new_class.load(path)), vars(model))
        Scaled(old_class()).fit(X, y).save(path)
        self.assertIsInstance(Scaled.load(path).model_, new_class)
