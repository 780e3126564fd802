// System call descriptions. A newline ends a declaration or a field.
grammar Syzlang;

file : (declaration? NEWLINE)* EOF ;

declaration
    : INCLUDE                                                              # include
    | INCDIR                                                               # incdir
    | DEFINE                                                               # define
    | 'meta' term                                                          # meta
    | 'resource' name '[' term ']' (':' term (',' term)*)?                 # resource
    | 'type' name parameters? (body | term)                                # template
    | name '=' term (',' term)*                                            # flags
    | name '(' (field (',' field)*)? ')' term? attributes?                 # call
    | name body                                                            # composite
    ;

parameters : '[' name (',' name)* ']' ;

body
    : (open='{' fields '}' | open='[' fields ']') ('[' term (',' term)* ']')?
    ;

fields : NEWLINE (field? NEWLINE)* ;

field : name term attributes? ;

attributes : '(' term (',' term)* ')' ;

// Types, numbers, ranges, paths and attributes all have this one shape.
term : atom (':' atom)* ('[' expression (',' expression)* ']')? ;

// Unlike in C, & binds tighter than ==.
expression
    : term
    | '(' expression ')'
    | expression operator='&' expression
    | expression operator=('==' | '!=') expression
    | expression operator='||' expression
    ;

atom : NAME | 'type' | 'meta' | NUMBER | CHARACTER | STRING | HEX_STRING ;

name : NAME | 'type' | 'meta' ;

INCLUDE : 'include' [ \t]* '<' ~[>\n]+ '>' ;
INCDIR : 'incdir' [ \t]* '<' ~[>\n]+ '>' ;
DEFINE : 'define' [ \t]+ ~[\n]+ ;
NAME : [a-zA-Z_] [a-zA-Z0-9_$]* ;
NUMBER : '-'? ('0' [xX] [0-9a-fA-F]+ | [0-9]+) ;
CHARACTER : '\'' ~[\n] '\'' ;
STRING : '"' ~["\n]* '"' ;
HEX_STRING : '`' ([0-9a-fA-F] [0-9a-fA-F])* '`' ;
NEWLINE : '\n' ;
COMMENT : '#' ~[\n]* -> skip ;
BLANK : [ \t]+ -> skip ;
