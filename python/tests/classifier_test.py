"""RuleClassifier, beside the program and within scikit-learn."""

import pickle
import warnings

import numpy as np
import pandas as pd
from charade import CharadeError, CharadeWarning, RuleClassifier
from mixed import PackageTest, mixed_table
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

EXCEPTIONS = {
    "check_sample_weight_equivalence_on_dense_data": (
        "weights say how much rows matter; unlike copies of a row, they add no evidence"
    ),
}


def examples(seed, rows=1500):
    table = mixed_table(seed, rows)
    return table.drop(columns="risk"), table["risk"]


class ClassifierTest(PackageTest):
    def test_scikit_learns_checks(self):
        warnings.simplefilter("ignore")
        for options in {}, {"method": "list"}:
            results = estimator_checks.check_estimator(
                RuleClassifier(**options), expected_failed_checks=EXCEPTIONS, on_fail=None
            )
            failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
            self.assertEqual(failed, {})
            self.assertGreater(sum(r["status"] == "passed" for r in results), 50)
        estimator_checks.check_dataframe_column_names_consistency("rules", RuleClassifier())

    def test_it_answers_as_the_program_does(self):
        for seed, (parameters, options) in enumerate(
            [
                ({}, {}),
                ({"method": "list", "size": "small"},) * 2,
                ({"cost": {"high": 5}, "ignore": ["zip"]}, {"cost": "high=5", "ignore": "zip"}),
                ({"points": True, "balance": np.True_}, {"points": True, "balance": True}),
                ({}, {"weight": "weight"}),
            ]
        ):
            with self.subTest(**options):
                (X, y), cases = examples(seed), examples(seed + 50, 400)[0]
                cases["job"] = cases["job"].cat.rename_categories({"clerk": "pilot"})
                weights = {"weight": np.linspace(0, 3, len(y))} if "weight" in options else {}
                model = RuleClassifier(**parameters).fit(X, y, weights.get("weight"))
                text = self.program_learns(X.assign(risk=y, **weights), goal="risk", **options)
                self.assertEqual(str(model.system_), text)
                expected = self.program_answers(cases, "--probabilities")
                shares = expected[[f"P(risk={label})" for label in model.classes_]].astype(float)
                for each in model, pickle.loads(pickle.dumps(model)):
                    self.assertEqual(each.predict(cases).tolist(), expected["risk"].tolist())
                    np.testing.assert_allclose(each.predict_proba(cases), shares, atol=1e-6)

    def test_labels_keep_their_types_and_order(self):
        places = np.arange(300) % 3
        X = (places + np.random.default_rng(0).random(300) / 2)[:, None]
        for labels in (
            np.array([10, 9, -1], np.int8),
            np.array([2**62, 2**62 + 1, 5]),
            np.array([3.0, 1.0, 200.0]),
            np.array([True, False, True]),
            np.array(["10", "9", "NA"]),
            np.array(["?", "Yes", "yes"], object),
            np.array(["yes"] * 3),
            np.array(["2024-01-02", "2023-05-06", "2025-01-01"], "datetime64[s]"),
            pd.array([7, 3, 11], "Int64"),
            pd.array([True, False, False], "boolean"),
            pd.Categorical(["b", "c", "a"], ["unused", "c", "b", "a"]),
        ):
            with self.subTest(labels=labels):
                y = labels[places] if isinstance(labels, np.ndarray) else pd.Series(labels[places])
                model, expected = RuleClassifier().fit(X, y), np.asarray(y)
                np.testing.assert_array_equal(model.classes_, np.unique(expected), strict=True)
                np.testing.assert_array_equal(model.predict(X), expected, strict=True)
                shares = model.predict_proba(X)
                np.testing.assert_array_equal(model.classes_[shares.argmax(axis=1)], expected)
                np.testing.assert_allclose(shares.sum(axis=1), 1)
        model = RuleClassifier(missing=[-1]).fit(X, places - 1)
        self.assertEqual(model.predict(X[:3]).tolist(), [-1, 0, 1])
        self.assertIn("class = -1", model.system_.explain(X[0]))
        self.assertEqual(len(RuleClassifier().fit(X[:3], [np.nan, "a", "b"]).classes_), 2)
        with self.assertRaisesRegex(ValueError, "reads as blank or as another"):
            RuleClassifier().fit(X, np.array(["a", "a ", "b"])[places])

    def test_rows_with_no_label_are_left_out(self):
        X, y = examples(1)
        y = y.mask(y.index % 10 == 0)
        with self.assertWarnsRegex(CharadeWarning, "left out 150 rows"):
            model = RuleClassifier().fit(X, y)
        self.assertEqual(str(model.system_), self.program_learns(X.assign(risk=y), goal="risk"))

    def test_categories_of_numbers_are_labels(self):
        codes = np.arange(400) % 8
        model = RuleClassifier().fit(pd.DataFrame({"class": pd.Categorical(codes)}), codes == 3)
        self.assertIn("class = 3", model.rules_["if"].str.replace("!=", "=").tolist())
        self.assertEqual(model.predict(pd.DataFrame({"class": [3.0, 4.0]})).tolist(), [True, False])

    def test_a_few_rows_of_a_column_with_many_categories(self):
        codes = np.append(np.arange(900) % 3 * 700, -1)
        X = pd.DataFrame({"shop": pd.Categorical.from_codes(codes, range(2000, 0, -1))})
        model = RuleClassifier().fit(X, codes == 700)
        self.assertEqual(model.predict(X[:3]).tolist(), [False, True, False])
        plain = X[-4:].astype(float)
        np.testing.assert_array_equal(model.predict_proba(X[-4:]), model.predict_proba(plain))

    def test_labels_of_mixed_types(self):
        y = [1, "other", 2.5, "a"] * 50
        X = np.arange(200)[:, None] % 4
        model = RuleClassifier().fit(X, y)
        self.assertEqual(model.classes_.tolist(), [1, 2.5, "a", "other"])
        self.assertEqual(model.predict(X).tolist(), y)
        self.assertRaisesRegex(ValueError, "every row", RuleClassifier().fit, X, [None] * 200)

    def test_the_order_of_categories_is_used(self):
        sizes = pd.CategoricalDtype(["tiny", "small", "?", "medium", "large", "huge"], ordered=True)
        X = pd.DataFrame({"size": ["small", "medium", "large", "?"] * 50}, dtype=sizes)
        model = RuleClassifier().fit(X, X["size"] > "medium")
        self.assertIn("size: tiny < small < medium < large < huge\n", str(model.system_))
        cases = pd.DataFrame({"size": ["tiny", "huge"]})
        for each in model, pickle.loads(pickle.dumps(model)):
            self.assertEqual(each.predict(cases).tolist(), [False, True])

    def test_odd_names_of_columns(self):
        codes = np.arange(400) % 8
        for name in "Weight", "weight", "Class", "class", 2024:
            with self.subTest(name=name):
                X = pd.DataFrame({name: codes})
                model = pickle.loads(pickle.dumps(RuleClassifier().fit(X, codes > 4, codes + 1)))
                self.assertEqual(model.score(X, codes > 4), 1)
                self.assertIn("= True", model.system_.explain(X.iloc[7]))
        with self.assertWarnsRegex(CharadeWarning, "column 1 has no name"):
            RuleClassifier().fit(pd.DataFrame({"": codes, "a": codes}), codes > 4)

    def test_lists_and_arrays_of_objects(self):
        X, y = examples(2)
        expected = RuleClassifier().fit(X, y).predict(X)
        for table in X.to_numpy(), X.to_numpy().tolist():
            np.testing.assert_array_equal(RuleClassifier().fit(table, y).predict(table), expected)

    def test_unseen_categories_and_other_columns(self):
        X, y = examples(3)
        model = RuleClassifier().fit(X, y)
        with self.assertWarnsRegex(CharadeWarning, "'pilot' is not a declared value of 'job'"):
            unseen = model.predict_proba(X.assign(job="pilot"))
        np.testing.assert_array_equal(unseen, model.predict_proba(X.assign(job=None)))
        with self.assertRaisesRegex(ValueError, "same order"):
            model.predict(X[X.columns[::-1]])

    def test_exact_rules_fall_back_on_the_commonest_class(self):
        X = pd.DataFrame({"sky": ["sun", "sun", "rain"]})
        model = RuleClassifier(method="exact").fit(X, [1, 1, 0])
        cases = pd.DataFrame({"sky": ["rain", None]})
        with self.assertWarnsRegex(CharadeWarning, "no class to 1 row"):
            self.assertEqual(model.predict(cases).tolist(), [0, 1])
        np.testing.assert_allclose(model.predict_proba(cases), [[1, 0], [1 / 3, 2 / 3]])

    def test_parameters(self):
        self.assertEqual(repr(clone(RuleClassifier(max_rules=3))), "RuleClassifier(max_rules=3)")
        self.assertIn("at most N rules", RuleClassifier.__doc__)
        self.assertRaises(TypeError, RuleClassifier, max_rule=3)
        with self.assertRaisesRegex(CharadeError, "'max-rules' takes a whole number"):
            RuleClassifier(max_rules=0).fit(*examples(0, 50))

    def test_a_grid_search_of_pipelines_in_several_processes(self):
        X, y = examples(4)
        X = X.drop(columns=["blank", "colour"])
        scale = make_column_transformer((StandardScaler(), ["load"]), remainder="passthrough")
        steps = make_pipeline(scale.set_output(transform="pandas"), RuleClassifier())
        grid = {"ruleclassifier__max_rules": [4, 40]}
        searches = [
            GridSearchCV(steps, grid, scoring="neg_log_loss", cv=2, n_jobs=jobs).fit(X, y)
            for jobs in (1, 2)
        ]
        self.assertEqual(searches[0].best_score_, searches[1].best_score_)
        self.assertEqual(searches[1].best_params_, {"ruleclassifier__max_rules": 40})
