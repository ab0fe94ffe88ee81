"""The estimators, one module a family. No other part of botrys imports scikit-learn."""
